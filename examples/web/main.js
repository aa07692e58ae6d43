// Steps a scene in the WebAssembly module, and draws it. `?scene=NAME` chooses one, and `&steps=N` shows it still,
// after that many steps.

import { INSTANCE_FLOATS, Renderer } from "./renderer.js";

const canvas = document.querySelector("canvas");
const status = document.querySelector("#status");
const options = new URLSearchParams(location.search);
addEventListener("error", (event) => (status.textContent = `It failed: ${event.message}`));

const solver = (await WebAssembly.instantiateStreaming(fetch("b3d_web.wasm"))).instance.exports;
const reply = (length) => solver.memory.buffer.slice(solver.reply_address(), solver.reply_address() + length);
const text = (length) => new TextDecoder().decode(reply(length));
const numbers = (length) => new Float32Array(reply(length));

const renderer = new Renderer(canvas);
const names = text(solver.scene_names()).split(" ");
const view = { yaw: 0.6, pitch: 0.42, zoom: 1, center: [0, 0, 0], radius: 1 };
let shapes, stepTime, owed, lastFrame, isFramed;
let seed = 0;

function load(name) {
    shapes = [...Array(solver.load_scene(names.indexOf(name), ++seed)).keys()];
    renderer.setMeshes(shapes.map((shape) => numbers(solver.shape_triangles(shape))));
    buttons.forEach((button) => button.setAttribute("aria-pressed", button.textContent === name));
    [stepTime, owed, isFramed] = [0, 0, false];
}

// The module has no clock, so its steps are timed here.
function step() {
    const start = performance.now();
    solver.step_scene();
    stepTime += 0.05 * (performance.now() - start - stepTime);
}

// Eases the camera towards the bulk of the dynamic bodies. Those that fly off do not count.
function follow(instances, seconds) {
    const axes = [[], [], []];
    for (const bodies of instances) {
        for (let at = 0; at < bodies.length; at += INSTANCE_FLOATS) {
            if (bodies[at + 3] >= 0) axes.forEach((values, axis) => values.push(bodies[at + axis]));
        }
    }
    if (axes[0].length === 0) return;
    const sorted = axes.map((values) => new Float32Array(values).sort());
    const [low, high] = [0.04, 0.96].map((rank) => sorted.map((values) => values[Math.floor(rank * values.length)]));
    const ease = isFramed ? 1 - Math.exp(-seconds) : 1;
    view.center = view.center.map((old, axis) => old + ease * ((low[axis] + high[axis]) / 2 - old));
    view.radius += ease * (Math.hypot(...high.map((end, axis) => end - low[axis])) / 2 - view.radius);
    isFramed = true;
}

function draw(seconds) {
    const instances = shapes.map((shape) => numbers(solver.shape_instances(shape)));
    follow(instances, seconds);
    renderer.draw(instances, view);
    const { steps, bodies, awake, contacts } = JSON.parse(text(solver.scene_status()));
    const [all, moving, touching] = [bodies, awake, contacts].map((count) => count.toLocaleString("en"));
    status.textContent = `Step ${steps} · ${all} bodies, ${moving} awake · ${touching} contacts`;
    if (stepTime > 0) status.textContent += ` · ${stepTime.toFixed(1)} ms a step`;
}

function animate(now) {
    const seconds = (now - (lastFrame ?? now)) / 1000;
    const { dt } = JSON.parse(text(solver.scene_status()));
    // A slow machine plays in slow motion, and does not fall further behind with each frame.
    for (owed = Math.min(owed + seconds, 2 * dt); owed >= dt; owed -= dt) step();
    draw(seconds);
    lastFrame = now;
    requestAnimationFrame(animate);
}

const buttons = names.map((name) => {
    const button = Object.assign(document.createElement("button"), { textContent: name });
    button.onclick = () => load(name);
    return document.querySelector("header").appendChild(button);
});
canvas.onpointermove = ({ buttons: held, movementX, movementY }) => {
    if (!held) return;
    view.yaw -= 0.006 * movementX;
    view.pitch = Math.min(Math.max(view.pitch + 0.006 * movementY, 0.05), 1.5);
};
canvas.onwheel = ({ deltaY }) => (view.zoom = Math.min(Math.max(view.zoom * 1.001 ** deltaY, 0.2), 4));

load(names.find((name) => name === options.get("scene")) ?? names[0]);
if (options.has("steps")) {
    for (let count = Number(options.get("steps")); count > 0; count--) step();
    draw(0);
    onresize = () => draw(0);
} else {
    requestAnimationFrame(animate);
}
