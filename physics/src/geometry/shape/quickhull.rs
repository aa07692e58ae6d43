//! Quickhull (Barber, Dobkin and Huhdanpaa) on integer points.
//!
//! Whether a point is above a facet is decided exactly, so the facets that it sees always form one disc, and
//! repeated, collinear and coplanar points need no tolerance.

use std::collections::VecDeque;

use glam::I64Vec3;

/// Coordinates may differ by this much, so that a normal fits in `i64` and a height in `i128`.
pub(super) const MAX_SPAN: i64 = 1 << 30;
const NONE: u32 = u32::MAX;

struct Facet {
    /// Anticlockwise from outside.
    corners: [u32; 3],
    /// Across the edge that starts at each corner.
    neighbours: [u32; 3],
    normal: I64Vec3,
    /// The head of its list of outside points, which is the highest.
    outside: u32,
    is_removed: bool,
}

struct Builder<'a> {
    points: &'a [I64Vec3],
    facets: Vec<Facet>,
    /// Removed facets, whose places are used again.
    free: Vec<u32>,
    /// For each outside point, the next of its facet's list.
    next_outside: Vec<u32>,
    /// For each vertex of the horizon, the new facet whose first edge starts there.
    facet_from: Vec<u32>,
    /// Facets with outside points. Taking the oldest first refines the hull evenly, which keeps horizons short.
    pending: VecDeque<u32>,
    visible: Vec<u32>,
    created: Vec<u32>,
}

/// The triangles of the hull, anticlockwise from outside. `None` if the points lie in one plane.
pub(super) fn triangulate(points: &[I64Vec3]) -> Option<Vec<[u32; 3]>> {
    let [a, b, c, apex] = tetrahedron(points)?;
    let mut builder = Builder {
        points,
        facets: vec![
            Facet::new(points, [a, c, b], [3, 2, 1]),
            Facet::new(points, [a, b, apex], [0, 2, 3]),
            Facet::new(points, [b, c, apex], [0, 3, 1]),
            Facet::new(points, [c, a, apex], [0, 1, 2]),
        ],
        free: Vec::new(),
        next_outside: vec![NONE; points.len()],
        facet_from: vec![NONE; points.len()],
        pending: VecDeque::new(),
        visible: Vec::new(),
        created: vec![0, 1, 2, 3],
    };
    (0..points.len() as u32).for_each(|point| builder.assign(point));
    while let Some(index) = builder.pending.pop_front() {
        let facet = &builder.facets[index as usize];
        if !facet.is_removed && facet.outside != NONE {
            builder.add_vertex(facet.outside, index);
        }
    }
    Some(builder.facets.iter().filter(|facet| !facet.is_removed).map(|facet| facet.corners).collect())
}

/// Four points far apart, the last on the side about which the others run anticlockwise.
fn tetrahedron(points: &[I64Vec3]) -> Option<[u32; 4]> {
    let point = |index: u32| points[index as usize];
    let highest = |score: &dyn Fn(I64Vec3) -> i128| (0..points.len() as u32).max_by_key(|&i| score(point(i)));
    let a = highest(&|p| p.x.into())?;
    let b = highest(&|p| dot(p - point(a), p - point(a)))?;
    let normal_with = |p: I64Vec3| (point(b) - point(a)).cross(p - point(a));
    let c = highest(&|p| dot(normal_with(p), normal_with(p)))?;
    let height = |p: I64Vec3| dot(normal_with(point(c)), p - point(a));
    let apex = highest(&|p| height(p).abs())?;
    match height(point(apex)) {
        0 => None,
        1.. => Some([a, b, c, apex]),
        _ => Some([a, c, b, apex]),
    }
}

fn dot(a: I64Vec3, b: I64Vec3) -> i128 {
    (0..3).map(|axis| i128::from(a[axis]) * i128::from(b[axis])).sum()
}

impl Facet {
    fn new(points: &[I64Vec3], corners: [u32; 3], neighbours: [u32; 3]) -> Self {
        let [a, b, c] = corners.map(|corner| points[corner as usize]);
        Self { corners, neighbours, normal: (b - a).cross(c - a), outside: NONE, is_removed: false }
    }

    /// Of a point over its plane, times twice its area.
    fn height(&self, points: &[I64Vec3], point: u32) -> i128 {
        dot(self.normal, points[point as usize] - points[self.corners[0] as usize])
    }
}

impl Builder<'_> {
    /// Replaces the facets that `eye` sees, of which `seen` is one, by a fan from it to their horizon.
    fn add_vertex(&mut self, eye: u32, seen: u32) {
        self.facets[seen as usize].is_removed = true;
        self.visible.push(seen);
        self.created.clear();
        let mut done = 0;
        while let Some(&index) = self.visible.get(done) {
            done += 1;
            let Facet { corners, neighbours, .. } = self.facets[index as usize];
            for (edge, other) in neighbours.into_iter().enumerate() {
                let neighbour = &mut self.facets[other as usize];
                if neighbour.is_removed {
                    continue;
                } else if neighbour.height(self.points, eye) > 0 {
                    neighbour.is_removed = true;
                    self.visible.push(other);
                } else {
                    self.add_facet([corners[edge], corners[(edge + 1) % 3], eye], other);
                }
            }
        }
        for &index in &self.created {
            let next = self.facet_from[self.facets[index as usize].corners[1] as usize];
            self.facets[index as usize].neighbours[1] = next;
            self.facets[next as usize].neighbours[2] = index;
        }
        while let Some(index) = self.visible.pop() {
            let mut point = self.facets[index as usize].outside;
            while point != NONE {
                let next = self.next_outside[point as usize];
                self.assign(point);
                point = next;
            }
            self.free.push(index);
        }
    }

    /// Its first edge is on the horizon, with the facet `beyond` across it.
    fn add_facet(&mut self, corners: [u32; 3], beyond: u32) {
        let facet = Facet::new(self.points, corners, [beyond, NONE, NONE]);
        let index = self.free.pop().unwrap_or(self.facets.len() as u32);
        match self.facets.get_mut(index as usize) {
            Some(place) => *place = facet,
            None => self.facets.push(facet),
        }
        let beyond = &mut self.facets[beyond as usize];
        let edge = beyond.corners.iter().position(|&corner| corner == corners[1]).expect("a shared edge");
        beyond.neighbours[edge] = index;
        self.facet_from[corners[0] as usize] = index;
        self.created.push(index);
    }

    /// Lists a point with a new facet that it is above. If there is none, it is inside the hull.
    fn assign(&mut self, point: u32) {
        for &index in &self.created {
            let facet = &mut self.facets[index as usize];
            let (height, head) = (facet.height(self.points, point), facet.outside);
            if height <= 0 {
                continue;
            }
            if head == NONE {
                self.pending.push_back(index);
            }
            let is_highest = head == NONE || height > facet.height(self.points, head);
            let link = if is_highest { &mut facet.outside } else { &mut self.next_outside[head as usize] };
            self.next_outside[point as usize] = std::mem::replace(link, point);
            return;
        }
    }
}
