// The dialogs that lead to a game: making an offer, and answering somebody's terms.

import { h } from "../dom.js";
import { answer, decline, isDemonstration, makeOffer, mine, offers } from "../model/offers.js";
import { closeDialogOnce, openDialog } from "../screen.js";
import { sizeName } from "../words.js";
import { button, dialog, dialogButtons, field } from "./parts.js";
import { USUAL_TIME, sameTerms, termsForm, termsSummary, usualKomi } from "./terms.js";

/** @import {Negotiation, Terms} from "../model/offers.js" */
/** @import {Rules} from "../../../protocol.js" */

/** @type {Terms | undefined} The form opens as it was last left. */
let draft;

/** The server's suggestion, which is what the user last offered. @returns {Terms} */
function suggestedTerms() {
  const { defaults } = offers;
  const timesys = /** @type {const} */ (["none", "absolute", "byo_yomi", "canadian"])[defaults?.timesys ?? 2];
  /** @type {Rules} */
  const rules = { ruleset: "japanese", size: 19, handicap: 0, komi: 0, timesys, ...USUAL_TIME[timesys] };
  if (defaults) {
    Object.assign(rules, { ruleset: defaults.ruleset, size: defaults.size });
    if (timesys !== "none") rules.time = defaults.time;
    if (timesys === "byo_yomi")
      Object.assign(rules, { interval: defaults.byo_time, count: defaults.byo_periods });
    if (timesys === "canadian")
      Object.assign(rules, { interval: defaults.can_time, count: defaults.can_stones });
  }
  return { gametype: defaults?.gametype ?? "free", rules: { ...rules, komi: usualKomi(rules) } };
}

/** @param {number} room */
export function openOfferDialog(room) {
  const terms = (draft ??= suggestedTerms());
  const submit = (/** @type {Record<string, string>} */ { notes = "" }) => {
    const offer = { ...structuredClone(terms), room, notes: notes.trim() };
    if (isDemonstration(terms.gametype)) Object.assign(offer.rules, { timesys: "none" }, USUAL_TIME.none);
    closeDialogOnce(makeOffer(offer));
  };
  openDialog(() => {
    const board = isDemonstration(terms.gametype);
    return dialog(
      { title: "New game", submit },
      termsForm(terms),
      !board && field("Note", { name: "notes", maxlength: 80, placeholder: "Beginners welcome" }),
      !board &&
        mine.offer &&
        h("p.faint", {}, `This replaces your open ${sizeName(mine.offer.rules.size)} offer.`),
      dialogButtons(board ? "Open board" : mine.offer ? "Replace offer" : "Offer game"),
    );
  });
}

/** @param {Negotiation} negotiation */
export function negotiationDialog(negotiation) {
  const { channel, opponent, notes, theirs, draft, editing, answered } = negotiation;
  const cancel = () => decline(negotiation);
  const options = {
    title: `Game with ${opponent.name}`,
    submit: () => answered || answer(negotiation),
    cancel,
    unasked: Boolean(negotiation.mine) && !answered,
  };
  if (answered) {
    const waiting = h("p.waiting.grow", { role: "status" }, `Waiting for ${opponent.name}`);
    return dialog(
      options,
      h("p"),
      termsSummary(draft),
      h("footer.row", {}, waiting, button("Cancel", cancel)),
    );
  }
  const earlier = negotiation.mine;
  const countered = earlier && !sameTerms(earlier, theirs);
  const news = countered ? `${opponent.name} proposes other terms.` : `${opponent.name} wants to play.`;
  const accept = earlier ? "Accept" : "Start game";
  return dialog(
    options,
    h("p.prose", {}, earlier ? news : notes),
    editing ? termsForm(draft) : termsSummary(theirs, earlier),
    h(
      "footer.row.end",
      {},
      !editing && button("Change terms", () => (negotiation.editing = true), { class: "other" }),
      button(channel === mine.channel ? "Decline" : "Cancel", cancel),
      h("button.primary", { autofocus: !earlier }, sameTerms(draft, theirs) ? accept : "Propose"),
    ),
  );
}
