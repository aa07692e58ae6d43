// Runs the WebAssembly build of program.rs: node run.mjs MODULE COMMAND FILE

import { existsSync, readFileSync, writeFileSync } from "node:fs";

const [path, command = "", file = ""] = process.argv.slice(2);
// It is given no imports, so it can have no clock and no threads.
const { exports } = (await WebAssembly.instantiate(readFileSync(path))).instance;

function buffer(index, length = exports.replay_len(index)) {
    // This may grow the memory, so it comes first.
    const address = exports.replay_buffer(index, length) >>> 0;
    return Buffer.from(exports.memory.buffer, address, length);
}

const inputs = [Buffer.from(command), existsSync(file) ? readFileSync(file) : Buffer.alloc(0)];
inputs.forEach((bytes, index) => buffer(index, bytes.length).set(bytes));

let succeeded = false;
try {
    succeeded = exports.replay_run();
} catch (trap) {
    console.error(trap);
}
if (succeeded && buffer(1).length > 0) writeFileSync(file, buffer(1));
(succeeded ? console.log : console.error)(buffer(0).toString());
process.exitCode = succeeded ? 0 : 1;
