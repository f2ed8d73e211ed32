// What Threes adds to the payloads, as docs/rules.md describes it. For the type checker only.

interface ThreesScore {
  given?: number[];
  uncounted?: { points: number | null; perfectCut: boolean };
}

interface ThreesHand {
  melds: PlayingCard[][];
  rest: PlayingCard[];
  points: number;
}

interface ThreesResult {
  round: number;
  out?: string;
  hands: (ThreesHand & { playerID: string })[];
}

interface HouseRules {
  rounds: number;
  facePoints: number | null;
  acePoints: number;
  wildPoints: number | null;
  jokers: number;
  jokerPoints: number;
  acesHigh: boolean;
  cutBonus: number;
  perfectCut: boolean;
}
