// A folder is held by listening on a socket that is named after it. The system closes the socket when its process
// ends, however it ends, so no lock outlives its run and none is left in the folder.
import { once } from "node:events";
import { existsSync, realpathSync, rmSync, statSync } from "node:fs";
import { connect, createServer, type Server } from "node:net";
import { basename, dirname, join } from "node:path";
import { codeOf, InputError } from "../text/errors.js";
import { fingerprint } from "../text/fingerprint.js";

/** Calls `use`, unless another run, in this process or any other, is using the folder. It need not exist yet. */
export async function withFolderLock<T>(folder: string, use: () => Promise<T>): Promise<T> {
  const held = await hold(socketName(folder));
  if (held === "taken") {
    const fix = "Wait for it to end. Two runs at once each need their own folder: see --out.";
    throw new InputError("Another run of Tiergate is using this folder.", fix, { file: folder });
  }
  try {
    return await use();
  } finally {
    held?.close();
  }
}

function socketName(folder: string): string {
  const name = `tiergate-${fingerprint(identity(folder))}`;
  if (process.platform === "linux") return `\0${name}`;
  return process.platform === "win32" ? `\\\\.\\pipe\\${name}` : `/tmp/${name}.sock`;
}

/** The same through any link. The device tells apart containers that have one path and share a network. */
function identity(path: string): [device: number, path: string] {
  if (existsSync(path)) return [statSync(path).dev, realpathSync.native(path)];
  const [device, parent] = dirname(path) === path ? [0, ""] : identity(dirname(path));
  return [device, join(parent, basename(path))];
}

/** Undefined where the system allows no such socket. The run then goes on without a lock. */
async function hold(name: string): Promise<Server | "taken" | undefined> {
  // Only where a socket is a file does a killed run leave one behind.
  if (name.startsWith("/") && existsSync(name) && (await isAbandoned(name))) rmSync(name, { force: true });
  const server = createServer((socket) => socket.destroy()).unref();
  return once(server.listen({ path: name, exclusive: true }), "listening").then(
    () => server,
    (error) => (codeOf(error) === "EADDRINUSE" ? "taken" : undefined),
  );
}

function isAbandoned(file: string): Promise<boolean> {
  const socket = connect(file);
  return once(socket, "connect")
    .then(
      () => false,
      (error) => codeOf(error) === "ECONNREFUSED",
    )
    .finally(() => socket.destroy());
}
