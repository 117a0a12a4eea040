// Runs a WASI program with this process's environment and exits with its status.
//   node --no-warnings --no-turbo-fast-api-calls tools/emulate/wasi.mjs PROGRAM [ARG...]
import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";

const args = process.argv.slice(2);
const wasi = new WASI({ version: "preview1", args, env: process.env, returnOnExit: true });
const { instance } = await WebAssembly.instantiate(readFileSync(args[0]), { wasi_snapshot_preview1: wasi.wasiImport });
process.exit(wasi.start(instance));
