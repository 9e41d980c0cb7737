import type { Host } from "../io/host.js";
import type { Event } from "./event.js";
import type { Api } from "./github.js";
import type { Log } from "./log.js";
import type { Checkout } from "./repository/checkout.js";

/** What the parts of the Action share. All of it is known before the config is read. */
export interface Job {
  event: Event;
  checkout: Checkout;
  api: Api;
  host: Host;
  log: Log;
}
