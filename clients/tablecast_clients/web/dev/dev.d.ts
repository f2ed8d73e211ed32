// What `tablecast dev` sends its page. For the type checker only.

declare namespace Dev {
  interface State {
    file: string;
    title: string;
    loads: number;
    seed: number;
    options: object;
    playerCounts: number[];
    seats: Seat[];
    script: Step[];
    /** How many moves of the script apply. */
    reached: number;
    /** How many moves the screens show. */
    at: number;
    errors: Report[];
    table: Table | null;
  }

  interface Seat {
    playerID: string;
    name: string;
    bot: "easy" | "hard" | null;
  }

  interface Step {
    seat: number | null;
    command: string;
    message: object;
  }

  interface Report {
    title: string;
    message: string;
    line?: number;
    source?: [number, string][];
    traceback?: string;
  }

  interface Table {
    topics: Record<string, string>;
    changes: (Change & { whispers: Record<string, RoomEvent[]> })[];
    position: Record<string, unknown>;
  }
}
