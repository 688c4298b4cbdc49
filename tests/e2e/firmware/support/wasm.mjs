import { readFileSync } from "node:fs";

const text = [];
const env = { put: (character) => text.push(character) };
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { env });
instance.exports._start();
process.stdout.write(Buffer.from(text));
