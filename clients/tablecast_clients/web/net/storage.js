// JSON in web storage. A browser may forbid it or be out of room, and the page then works without.

/** @param {() => Storage} storage */
const shelf = (storage) => ({
  /** @param {string} key @returns {any} */
  read(key) {
    try {
      return JSON.parse(storage().getItem(`tablecast.${key}`) ?? "null");
    } catch {
      return null;
    }
  },

  /** @param {string} key @param {unknown} value */
  write(key, value) {
    try {
      storage().setItem(`tablecast.${key}`, JSON.stringify(value));
    } catch {
      // The value lasts until the page is closed.
    }
  },

  clear() {
    try {
      storage().clear();
    } catch {
      // Then nothing was stored either.
    }
  },
});

export const browserStorage = shelf(() => localStorage);
export const tabStorage = shelf(() => sessionStorage);
