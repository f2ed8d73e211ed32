/** Whether an MQTT topic filter takes in a topic. @param {string} filter @param {string} topic */
export function matches(filter, topic) {
  const wanted = filter.split("/");
  const levels = topic.split("/");
  const open = wanted.at(-1) === "#";
  if (open) wanted.pop();
  const fits = open ? levels.length >= wanted.length : levels.length === wanted.length;
  return fits && wanted.every((level, at) => level === "+" || level === levels[at]);
}
