// The JSON of `view` and of `moves.forms`, as docs/widgets.md describes it. For the type checker only.

declare namespace Widgets {
  interface View {
    widgets: Widget[];
    prompt?: string;
    defaults?: Record<string, Record<string, unknown>>;
  }

  interface Tap {
    command: string;
    fill: Record<string, unknown>;
    after?: string[];
    many?: boolean;
  }

  interface Item {
    taps?: Tap[];
    marked?: boolean;
    color?: string;
    label?: string;
    seat?: number;
  }

  interface Card extends Item {
    type: "card";
    id?: string;
    faceDown?: boolean;
    rank?: string;
    suit?: string;
    sign?: string;
    note?: string;
  }

  interface Cards {
    type: "cards";
    layout: "fan" | "row" | "hand";
    label?: string;
    cards: Card[];
  }

  interface Pile extends Item {
    type: "pile";
    count: number;
    top?: Card;
  }

  interface Piece extends Item {
    type: "piece";
    id?: string;
    shape: "disc" | "square" | "ring" | "cross" | "mark";
    name?: string;
  }

  interface Cell extends Item {
    content?: Piece | Card;
  }

  interface Grid {
    type: "grid";
    columns: number;
    style: "lines" | "felt" | "checks" | "tiles";
    label?: string;
    cells: Cell[];
  }

  interface Die extends Item {
    type: "die";
    pips: number | null;
    held?: boolean;
  }

  interface Dice {
    type: "dice";
    label?: string;
    roll?: number;
    dice: Die[];
  }

  interface Counter extends Item {
    type: "counter";
    value: number | string;
    of?: number;
  }

  interface Text {
    type: "text";
    text: string;
    style: "plain" | "title" | "note";
  }

  interface Button extends Item {
    type: "button";
  }

  interface Player extends Item {
    seat: number;
    playerID: string;
    name: string;
    turn?: boolean;
    team?: string;
    note?: string;
    cards?: number;
  }

  interface Players {
    type: "players";
    players: Player[];
  }

  interface Group {
    type: "row" | "column";
    label?: string;
    widgets: Widget[];
  }

  type Widget = Card | Cards | Pile | Piece | Grid | Die | Dice | Counter | Text | Button | Players | Group;

  type Field = { key: string; label: string } & (
    | { type: "text"; minLength: number; maxLength: number }
    | { type: "number"; min: number; max: number }
    | { type: "pick"; choices: unknown[]; min: number; max: number }
    | { type: "choice"; choices: unknown[] }
  );

  interface Form {
    command: string;
    label: string;
    example: Command;
    fixed?: Record<string, unknown>;
    fields: Field[];
  }
}
