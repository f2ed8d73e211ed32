/**
 * The pause before another attempt, in milliseconds. Its limit doubles with each failure, and the pause is
 * anywhere below that, so that pages which lost the host together do not come back together.
 * @param {number} failures @param {{first: number, longest: number}} limits
 */
export const backoff = (failures, { first, longest }) => Math.random() * Math.min(longest, first * 2 ** failures);
