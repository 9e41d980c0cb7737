// Changes that the server does not have yet, in the browser's storage. Each tab has drafts of its own, so no tab can
// replace another's. A tab holds a lock while it is open, which tells the others when its drafts are theirs to take.

const TAB = crypto.randomUUID();
/** A tab that is being reloaded lets go of its lock within this time. */
const CLOSING_MS = 400;

// A browser that refuses storage refuses locks too, and then there are no drafts.
navigator.locks.request(TAB, () => new Promise(() => {})).catch(() => {});

/** The address is the same whenever this reviewer opens this queue, and so is the start of the keys. */
const keyOf = (position) => `${location.pathname}${position}/${TAB}`;

/** A browser may refuse storage. The page then still warns before it is closed. */
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** With no draft, removes this tab's. Gives whether the storage took it. */
export function storeDraft(position, draft) {
  return stored((storage) => {
    if (draft) storage.setItem(keyOf(position), JSON.stringify(draft));
    else storage.removeItem(keyOf(position));
    return true;
  });
}

function isOpen(tab) {
  return navigator.locks
    .request(tab, { signal: AbortSignal.timeout(CLOSING_MS) }, () => false)
    .catch(() => true);
}

/** The drafts of other tabs, open or closed. */
export async function otherDrafts() {
  const keys = stored(Object.keys) ?? [];
  const others = keys.filter((key) => key.startsWith(location.pathname) && !key.endsWith(TAB));
  const found = others.map(async (key) => {
    const [position, tab = "closed"] = key.slice(location.pathname.length).split("/");
    return {
      position: Number(position),
      isOpen: await isOpen(tab),
      draft: stored((storage) => JSON.parse(storage.getItem(key))),
      remove: () => stored((storage) => storage.removeItem(key)),
    };
  });
  return (await Promise.all(found)).filter(({ draft }) => draft);
}
