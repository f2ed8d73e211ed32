// MQTT.js joins a room, makes the first move that it is offered, and prints the reply.
// Usage: node one_turn.js URL ROOM

import { randomUUID } from "node:crypto";
import mqtt from "mqtt";

const [url, room] = process.argv.slice(2);
const id = randomUUID();
const client = await mqtt.connectAsync(url, { username: id, password: randomUUID() });
const send = (command) => client.publish(`sessions/${id}/command`, JSON.stringify(command));

client.on("message", (topic, payload) => {
  const { moves, seq, ...reply } = JSON.parse(payload.toString() || "{}");
  if (moves?.length) send({ ...moves[0], seq, id: "turn" });
  if (reply.id === "turn") {
    console.log(JSON.stringify(reply));
    client.end();
  }
});

await client.subscribeAsync([`sessions/${id}/moves`, `sessions/${id}/reply`]);
send({ command: "HELLO", message: { name: "MQTT.js" } });
send({ command: "JOIN", message: { room } });
