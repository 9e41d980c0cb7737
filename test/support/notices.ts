import { wordNotices } from "../../src/report/wording/notices.js";
import { commandsFor } from "../../src/text/commands.js";

export const inWords = (notices) => wordNotices(notices, commandsFor({ program: ["tiergate"] }));

/** What a judge or a meter has to say. */
export const said = (source) => inWords(source.notices());
