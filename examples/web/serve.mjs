// Serves the page on the loopback interface, and prints its address: node serve.mjs MODULE [PORT]

import { readFileSync } from "node:fs";
import { createServer } from "node:http";

const [module, port = 0] = process.argv.slice(2);
const beside = (name) => new URL(name, import.meta.url);
const files = new Map([
    ["/", [beside("index.html"), "text/html"]],
    ["/main.js", [beside("main.js"), "text/javascript"]],
    ["/renderer.js", [beside("renderer.js"), "text/javascript"]],
    ["/b3d_web.wasm", [module, "application/wasm"]],
]);

const server = createServer((request, response) => {
    const [path, type] = files.get(request.url.split("?")[0]) ?? [];
    if (path) response.writeHead(200, { "content-type": type }).end(readFileSync(path));
    else response.writeHead(404).end();
});
server.listen(Number(port), "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/`));
