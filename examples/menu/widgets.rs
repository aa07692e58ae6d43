//! Immediate-mode widgets. Each call draws one, and says what the player did with it.

use b3d_api::glam::{Vec2, vec2};
use b3d_api::*;
use common::sounds::chime;

use super::canvas::*;
use super::intent::Intent;

pub const LEFT: f32 = 72.0;
pub const WIDTH: f32 = 440.0;
/// A row's height, and the distance from one to the next.
const ROW: (f32, f32) = (48.0, 54.0);
const PADDING: f32 = 20.0;
const RADIUS: f32 = 12.0;
const TEXT: f32 = 25.0;

pub struct Widgets {
    intent: Intent,
    /// Those of this frame, in order, and the index of the one with the focus.
    areas: Vec<Area>,
    focus: usize,
    /// The plate that glides to the focus.
    highlight: Area,
    /// The slider that the mouse holds.
    dragged: Option<usize>,
    /// Where the next row goes.
    pub top: f32,
    tick: Sound,
    confirm: Sound,
}

impl Widgets {
    pub fn new() -> Self {
        let (intent, areas, focus, highlight, dragged, top) = Default::default();
        Self {
            intent,
            areas,
            focus,
            highlight,
            dragged,
            top,
            tick: chime(&[15.0], 0.015),
            confirm: chime(&[10.0, 15.0], 0.05),
        }
    }

    pub fn set_focus(&mut self, focus: usize) {
        self.focus = focus;
    }

    /// For a new page.
    pub fn reset(&mut self, focus: usize) {
        (self.focus, self.intent, self.highlight) = (focus, Intent::default(), Area::default());
        self.areas.clear();
    }

    pub fn begin(&mut self, intent: Intent) {
        // The areas are still those of the last frame.
        let is_under = |area: &Area| intent.pointer.is_some_and(|point| area.clamp(point) == point);
        let pointed = self.areas.iter().position(is_under);
        self.dragged = self.dragged.filter(|_| b3d_mouse_down(MOUSE_LEFT));
        self.move_focus(self.dragged.or(pointed));
        self.intent = Intent { click: intent.click && pointed.is_some(), ..intent };
        if let Some(&Area { corner, size }) = self.areas.get(self.focus) {
            let is_new = self.highlight.size == Vec2::ZERO;
            let share = if is_new { 1.0 } else { 1.0 - (-28.0 * b3d_unscaled_delta_time()).exp() };
            self.highlight = Area {
                corner: self.highlight.corner.lerp(corner, share),
                size: self.highlight.size.lerp(size, share),
            };
            plate(self.highlight, RADIUS, AMBER);
        }
        self.areas.clear();
    }

    /// A step that no widget has used goes to the nearest one in its direction, or round to the furthest in the other.
    pub fn end(&mut self) {
        let (Some(from), step) = (self.areas.get(self.focus), self.intent.step) else { return };
        let centre = from.at(0.5, 0.5);
        let costs = self.areas.iter().enumerate().filter_map(|(index, area)| {
            let offset = area.clamp(centre) - centre;
            let (along, across) = (offset.dot(step), offset.perp_dot(step).abs());
            let is_candidate = along != 0.0 && (step.x == 0.0 || across == 0.0);
            is_candidate.then_some((index, along + across / 2.0 + if along < 0.0 { 1e4 } else { 0.0 }))
        });
        self.move_focus(costs.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index));
    }

    fn move_focus(&mut self, to: Option<usize>) {
        if let Some(to) = to.filter(|&to| to != self.focus) {
            self.focus = to;
            b3d_play_sound(self.tick);
        }
    }

    /// Returns whether it has the focus, and the ink for what is on it.
    fn add(&mut self, area: Area) -> (bool, Ink) {
        self.areas.push(area);
        let has_focus = self.focus + 1 == self.areas.len();
        plate(area, RADIUS, faint(PAPER, 0.07));
        (has_focus, if has_focus { NIGHT } else { PAPER })
    }

    fn is_pressed(&self, has_focus: bool) -> bool {
        let is_pressed = has_focus && (self.intent.accept || self.intent.click);
        if is_pressed {
            b3d_play_sound(self.confirm);
        }
        is_pressed
    }

    /// Takes a step to the left or the right, as -1 or 1.
    fn take_step(&mut self, has_focus: bool) -> f32 {
        let step = if has_focus { std::mem::take(&mut self.intent.step.x) } else { 0.0 };
        if step != 0.0 {
            b3d_play_sound(self.tick);
        }
        step
    }

    pub fn next_row(&mut self) -> Area {
        self.top += ROW.1;
        Area::new(LEFT, self.top - ROW.1, WIDTH, ROW.0)
    }

    /// Returns the point at which its value ends, too.
    fn row(&mut self, label: &str) -> (bool, Ink, Vec2) {
        let (area, inset) = (self.next_row(), vec2(PADDING, 0.0));
        let (has_focus, ink) = self.add(area);
        write(area.at(0.0, 0.5) + inset, ALIGN_LEFT, TEXT, ink, label);
        (has_focus, ink, area.at(1.0, 0.5) - inset)
    }

    /// A row, with a `note` at its end.
    pub fn button(&mut self, label: &str, note: &str) -> bool {
        let (has_focus, ink, end) = self.row(label);
        write(end, ALIGN_RIGHT, 20.0, faint(ink, 0.7), note);
        self.is_pressed(has_focus)
    }

    /// A small button, anywhere.
    pub fn key(&mut self, area: Area, label: &str) -> bool {
        let (has_focus, ink) = self.add(area);
        write(area.at(0.5, 0.5), ALIGN_CENTER, 20.0, ink, label);
        self.is_pressed(has_focus)
    }

    pub fn toggle(&mut self, label: &str, on: bool, set: fn(bool)) {
        let (has_focus, ink, end) = self.row(label);
        let (accent, knob) = if has_focus { (NIGHT, AMBER) } else { (AMBER, NIGHT) };
        plate(
            Area::new(end.x - 52.0, end.y - 14.0, 52.0, 28.0),
            14.0,
            if on { accent } else { faint(ink, 0.22) },
        );
        disc(end - vec2(if on { 14.0 } else { 38.0 }, 0.0), 10.0, if on { knob } else { ink });
        if self.is_pressed(has_focus) || self.take_step(has_focus) == if on { -1.0 } else { 1.0 } {
            set(!on);
        }
    }

    /// From 0 to 1. It gives the new value when that changes.
    pub fn slider(&mut self, label: &str, value: f32) -> Option<f32> {
        const LENGTH: f32 = 190.0;
        let (has_focus, ink, end) = self.row(label);
        let (start, accent) = (end.x - 10.0 - LENGTH, if has_focus { NIGHT } else { AMBER });
        plate(Area::new(start, end.y - 3.0, LENGTH, 6.0), 3.0, faint(ink, 0.22));
        plate(Area::new(start, end.y - 3.0, LENGTH * value, 6.0), 3.0, accent);
        disc(vec2(start + LENGTH * value, end.y), 10.0, accent);

        let pointed = self.intent.pointer.filter(|_| has_focus).map(|point| (point.x - start) / LENGTH);
        if self.intent.click && pointed.is_some_and(|share| share > -0.1) {
            self.dragged = Some(self.focus);
        }
        let stepped = value + 0.1 * self.take_step(has_focus);
        Some(pointed.filter(|_| self.dragged.is_some()).unwrap_or(stepped).clamp(0.0, 1.0))
            .filter(|&new| new != value)
    }

    /// One of several values, which is `shown`. It gives -1 for the one before, 1 for the next, and else 0.
    pub fn choice(&mut self, label: &str, shown: &str) -> i32 {
        let (has_focus, ink, end) = self.row(label);
        let middle = end - vec2(105.0, 0.0);
        write(middle, ALIGN_CENTER, 20.0, ink, shown);
        [-1.0, 1.0].into_iter().for_each(|side| chevron(middle + vec2(100.0 * side, 0.0), side, ink));
        let pressed = f32::from(self.is_pressed(has_focus))
            * self.intent.pointer.map_or(1.0, |it| (it.x - middle.x).signum());
        (self.take_step(has_focus) + pressed).clamp(-1.0, 1.0) as i32
    }
}
