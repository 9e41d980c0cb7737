// What is stored has a schema, and its type comes from that schema. These are the fields that they are made of.

import * as z from "zod";

export const text = z.string();
export const texts = z.array(text);
export const whole = z.int().min(0);
export const share = z.number().min(0).max(1);
