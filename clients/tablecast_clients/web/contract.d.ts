// The payloads that the page reads, as topics.md describes them. For the type checker only.

interface Config {
  version: string;
  prefix: string;
  websocket: string | null;
  mqttPort: number;
  register: boolean;
  address: string | null;
}

interface Login {
  id: string;
  secret: string;
}

interface Command {
  command: string;
  message?: Record<string, any>;
  seq?: number;
  room?: string;
}

interface Reply {
  id?: string;
  ok: boolean;
  room?: string;
  error?: { code: string; message: string };
  [more: string]: any;
}

interface Player {
  playerID: string;
  name: string;
  kind: "human" | "bot" | "guest";
  ready: boolean;
  present: boolean;
  level?: string;
}

interface Room {
  code: string;
  game: string;
  name: string;
  status: "waiting" | "playing" | "finished" | "abandoned";
  owner: string | null;
  locked: boolean;
  quick: boolean;
  options: Record<string, any>;
  players: Player[];
  spectators: number;
  gameID: string | null;
}

interface Schema {
  type?: string;
  title?: string;
  description?: string;
  default?: unknown;
  minimum?: number;
  maximum?: number;
  enum?: unknown[];
  anyOf?: Schema[];
  $ref?: string;
  $defs?: Record<string, Schema>;
  properties?: Record<string, Schema>;
}

interface GameInfo {
  game: string;
  title: string;
  minPlayers: number;
  maxPlayers: number;
  online: boolean;
  options: Schema;
}

interface Score {
  playerID: string;
  name: string;
  score: number;
}

interface ThreesScore extends Score {
  rounds: (number | null)[];
  perfectCuts: number[];
  retired?: boolean;
}

interface Standing extends Score {
  rank: number;
}

interface Rating {
  playerID: string;
  name: string;
  rating: number;
  played: number;
  won: number;
}

interface PastGame {
  gameID: string;
  room: string;
  game: string;
  name: string;
  status: Room["status"];
  startedAt: number;
  summary: Standing[] | null;
}

interface RoomEvent {
  type: string;
  playerID?: string;
  [fact: string]: any;
}

interface ChatLine {
  playerID: string;
  name: string;
  text: string;
  at: number;
}

interface RuneCard {
  index: number;
  rune: string;
  value: number;
  effect: { name: string; duration: number };
}

interface PlayingCard {
  index?: number;
  rank: number;
  suit: string;
}

interface ThreesRound {
  number: number;
  wild: number;
  cards: number;
  dealer: string;
  cut: number;
}

interface PuntoBoard {
  x: number;
  y: number;
  rows: string[][];
}
