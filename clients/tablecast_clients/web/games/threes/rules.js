// A room's house rules: what cards cost under them, and how they read on the page.

import { counted, listed } from "../../ui/words.js";
import { ruleList } from "../pieces.js";
import { isJoker, RANKS, rankName } from "./cards.js";

const [ACE, JACK] = [1, 11];

/** @type {HouseRules} These also apply to a room that was stored before an option existed. */
const STANDARD = {
  rounds: 11,
  facePoints: null,
  acePoints: 1,
  wildPoints: null,
  jokers: 0,
  jokerPoints: 25,
  acesHigh: false,
  cutBonus: 20,
  perfectCut: true,
};

/** @param {Record<string, any>} [options] @returns {HouseRules} */
export const houseRules = (options) => ({ ...STANDARD, ...options });

/** A round's wild rank, which is also its size of hand. @param {number} round */
export const wildOf = (round) => round + 2;

/** What a card costs outside a meld. @param {{rank: number}} card @param {number} round @param {HouseRules} rules */
export function cost(card, round, rules) {
  if (isJoker(card)) return rules.jokerPoints;
  if (card.rank === wildOf(round) && rules.wildPoints !== null) return rules.wildPoints;
  if (card.rank === ACE) return rules.acePoints;
  return card.rank >= JACK ? (rules.facePoints ?? card.rank) : card.rank;
}

/** The most points that the host accepts for a hand. @param {number} round @param {HouseRules} rules */
export function mostPoints(round, rules) {
  const inPack = [...RANKS.keys()].map((rank) => ({ rank })).filter((card) => rules.jokers > 0 || !isJoker(card));
  return wildOf(round) * Math.max(...inPack.map((card) => cost(card, round, rules)));
}

/** How the rules differ from the standard ones, in a few words each. @param {HouseRules} rules */
export function differences(rules) {
  const differs = (/** @type {keyof HouseRules} */ name) => rules[name] !== STANDARD[name];
  return [
    differs("rounds") && counted(rules.rounds, "round"),
    differs("facePoints") && `J, Q and K cost ${rules.facePoints}`,
    differs("acePoints") && `Aces cost ${rules.acePoints}`,
    differs("wildPoints") && `Wilds cost ${rules.wildPoints}`,
    differs("jokers") && `${counted(rules.jokers, "joker")} at ${rules.jokerPoints}`,
    differs("acesHigh") && "Aces high or low",
    differs("perfectCut") ? "No perfect cuts" : differs("cutBonus") && `Perfect cut ${bonus(rules)}`,
  ].filter((words) => words !== false);
}

/** A perfect cut's effect on the total. @param {HouseRules} rules */
export const bonus = ({ cutBonus }) => (cutBonus ? `−${cutBonus}` : "0");

/** @param {HouseRules} rules */
function costsInWords({ acePoints, facePoints, wildPoints, jokers, jokerPoints }) {
  const costs = [
    `an ace costs ${acePoints}`,
    "2 to 10 cost their number",
    facePoints === null ? "J, Q and K cost 11, 12 and 13" : `J, Q and K cost ${facePoints} each`,
  ];
  const wild = wildPoints === null ? "what its rank does" : wildPoints;
  const joker = jokers ? `, and a joker costs ${jokerPoints}` : "";
  return `Cards outside a meld count against you: ${listed(costs)}. A wild card costs ${wild}${joker}.`;
}

/** The rules that both forms of the game share. @param {HouseRules} rules @param {...(string | false)} more */
export function commonRules(rules, ...more) {
  const last = wildOf(rules.rounds);
  const lastWilds = `${rankName(last)}s`;
  return ruleList(
    rules.rounds === 1
      ? "There is one round, with three cards each. Threes are wild."
      : `There are ${rules.rounds} rounds. The first deals 3 cards each, and 3s are wild. Each round deals one card more, so the last deals ${last}, and ${lastWilds} are wild.`,
    rules.jokers > 0 && `The pack has ${counted(rules.jokers, "joker")}. A joker is always wild.`,
    "On your turn, draw from the deck or the discard pile, then discard a card.",
    "A meld is three or more cards of one rank, or a run of three or more in one suit. A wild card stands for any card.",
    rules.acesHigh
      ? "An ace is low or high: A, 2, 3 and Q, K, A are runs, but K, A, 2 is not."
      : "An ace is low: A, 2, 3 is a run, but Q, K, A is not.",
    "When your whole hand is in melds, you go out. Everyone else has one last turn.",
    costsInWords(rules),
    rules.perfectCut &&
      rules.cutBonus > 0 &&
      `A perfect cut has exactly the cards for the deal, and one to turn up. It takes ${rules.cutBonus} off the dealer's total.`,
    "The lowest total wins.",
    ...more,
  );
}
