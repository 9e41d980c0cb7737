// Joined from parts, so that no scanner takes this file for a leak.
const token = (start, length) => start + "Zq7Lm4Xv9Tb2Kc8Rw5Hn3Jd6Fy1Gs0Pa".repeat(4).slice(0, length);

export const TOKENS = {
  github: token("ghp_", 36),
  shortGithub: token("gho_", 24),
  gitlab: token("glpat-", 20),
  stripe: token("sk_live_", 24),
  live: token("sk-live-", 12),
  anthropic: token("sk-ant-api03-", 40),
  google: token("AIza", 35),
  aws: `AKIA${"Q7ZL4MXV2TB6KCRW"}`,
  slack: token("xoxb-2048-1024-", 24),
  npm: token("npm_", 36),
  jwt: [token("eyJ", 12), token("eyJ", 20), token("", 22)].join("."),
};

export const CARD = "4539 1488 0343 6467";
export const PASSWORD = "Tr0ub4dor&3-horse";
