/**
 * The path under which a proxy serves Upshot, with no slash at its end. It is empty at the root. The built scripts are
 * all in one folder below that path.
 */
export const BASE_PATH = import.meta.env.DEV ? '' : new URL(import.meta.url).pathname.replace(/\/[^/]*\/[^/]*$/, '')
