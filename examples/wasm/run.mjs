import { readFileSync, writeFileSync } from "node:fs";

const chunks = [];
const env = {
  save(_context, address, size) {
    chunks.push(new Uint8Array(instance.exports.memory.buffer, address, size).slice());
    return 0;
  },
};
const { instance } = await WebAssembly.instantiate(readFileSync("primes.wasm"), { env });

console.log(`${instance.exports.count_primes(100)} primes below 100`);
if (instance.exports.write_profile() !== 0) throw new Error("no profile was written");
writeFileSync("primes.profraw", Buffer.concat(chunks));
