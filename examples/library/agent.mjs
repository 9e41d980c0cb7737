// Converts miles to kilometres, in place of an agent.
import { json } from "node:stream/consumers";

const { input } = await json(process.stdin);
console.log(`${Math.round(Number.parseFloat(input) * 1.609)} ${process.env.UNIT ?? "km"}`);
