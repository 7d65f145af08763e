// One match on the screen: joins the timeline, the controls, the panels and the game's renderer.
// docs/viewer.md says what a renderer is given and what it returns.

import { createCharts } from "arena/charts.js";
import { h, show, showFailure } from "arena/dom.js";
import { createEventList, entriesOf } from "arena/events.js";
import { createFlogs } from "arena/flog.js";
import { createHeader } from "arena/header.js";
import { bindKeys } from "arena/keys.js";
import { hasAddress, linkTo, linkedPlace } from "arena/link.js";
import { Playback } from "arena/playback.js";
import { createPlayers } from "arena/players.js";
import { createReplies, notesLeftOut } from "arena/replies.js";
import { createSeries } from "arena/series.js";
import { sendReply } from "arena/source.js";
import { statusOf } from "arena/status.js";
import { createTabs } from "arena/tabs.js";
import { Timeline, seenBy } from "arena/timeline.js";
import { createTransport } from "arena/transport.js";
import * as game from "renderer";

const TRAITS = { stepsPerSecond: 2, notesLookAhead: false, firstTab: "Charts", ...game.traits };
// Safari allows a page 100 changes of its address in 30 s.
const ADDRESS_PAUSE_MS = 350;

/** The position at which a step's replies are shown. Step 0 is the start-up. */
const positionOf = (step) => (TRAITS.notesLookAhead ? Math.max(0, step - 1) : step);

export const showDamage = (error) =>
  showFailure(`The record is damaged, or from another version of its game (${error.message}).`);

export class Shell {
  #life = new AbortController();
  #log = [];
  #highlights = [];
  #listed = 0;
  #view = null;
  #answered = -1;
  #trouble = null;
  #linked = null;
  #timers = {};

  /** `last` is the shell that this one follows, if any: for the same match sent anew, or in a series. */
  constructor(feed, last) {
    const same = last && last.feed.series?.number === feed.series?.number ? last : null;
    this.feed = feed;
    this.eye = feed.seat ?? "all";
    this.names = feed.record.result.players.map((player) => player.name);
    this.kept = same?.kept ?? {};
    this.timeline = new Timeline(feed.record);
    this.hasSecrets = TRAITS.hasSecrets ?? feed.record.scene.hidden ?? "private" in feed.record.scene;
    const hooks = { changed: () => this.#paint(), isLive: () => Boolean(this.feed.live) };
    this.playback = new Playback(this.timeline, TRAITS.stepsPerSecond, hooks);
    this.playback.speed = last?.playback.speed ?? 1;
    this.#build(last?.tabs.current() ?? TRAITS.firstTab);
    this.take(feed);
    feed.flogs?.forEach(this.flogs.add);
    addEventListener("hashchange", () => this.#followLink(), { signal: this.#life.signal });
    if (same) this.playback.resume(same.playback);
    else this.#begin(last);
    if (same && feed.live) this.tell("The match has started again.");
  }

  /** Take in the next feed of the same match. */
  take(feed) {
    this.feed = feed;
    this.timeline.extend(feed.record.steps);
    while (this.#listed <= this.timeline.last) {
      const entries = entriesOf(this.timeline, this.#listed++, { arrange: game.arrangeEvents, positionOf });
      this.#log.push(...entries);
      this.#highlights.push(...entries.filter((entry) => entry.notable));
    }
    this.transport.mark(this.#highlights);
    this.refresh();
  }

  /** Say why the server cannot be heard, or with null that it can again. */
  setTrouble(message) {
    if (this.#trouble === message) return;
    this.#trouble = message;
    this.refresh();
  }

  /** No more feeds will come, for this reason. */
  stop(reason) {
    this.#trouble = null;
    this.feed = { ...this.feed, live: false, asked: false, stopped: reason };
    this.refresh();
  }

  close() {
    this.#life.abort();
    Object.values(this.#timers).forEach(clearTimeout);
  }

  refresh = () => {
    this.#view = null;
    this.playback.wake();
  };

  /** Show a message over the picture for a while. */
  tell = (message, seconds = 8) => {
    show(this.toast, message);
    clearTimeout(this.#timers.toast);
    this.#timers.toast = setTimeout(() => show(this.toast), seconds * 1000);
  };

  /** Send a person's move. Resolves to the objection, which is shown unless `quietly`, or to null. */
  reply = async (text, { quietly = false } = {}) => {
    const position = this.timeline.last;
    if (this.#answered === position) return null;
    this.#answered = position;
    this.playback.follow();
    const objection = await sendReply(position, text);
    if (objection !== null && this.#answered === position) this.#answered = -1;
    this.tell(quietly ? null : objection);
    this.refresh();
    return objection;
  };

  /** Go to an entry of a list. One that has a `step` is a seat's reply, which is then shown in Bots. */
  visit = ({ position, step, seat }) => {
    this.playback.jump(position ?? positionOf(step));
    if (step === undefined) return;
    if (this.hasSecrets && this.eye !== "all" && this.feed.seat == null) this.header.look(seat);
    this.replies.reveal(seat);
    this.tabs.choose("Bots");
  };

  #build(firstTab) {
    const { feed, playback, names, refresh, reply, visit, kept } = this;
    const { signal } = this.#life;
    const [stage, panel] = [h(".stage"), h("section.card.game-panel")];
    this.series = createSeries(feed.role === "person", signal);
    this.toast = h(".toast", { role: "alert" });
    this.notice = h(".notice", { role: "status" });
    this.toNow = h("button.primary", { hidden: true, onclick: () => playback.toEnd() });
    this.transport = createTransport(playback);
    this.flogs = createFlogs({ changed: refresh, complain: this.tell, signal });
    const { options, scene } = feed.record;
    const shell = {
      names,
      options,
      seat: feed.seat,
      panel,
      reply,
      refresh,
      redraw: playback.wake,
      signal,
      kept,
    };
    this.renderer = game.create(stage, shell, scene);
    this.players = createPlayers(names.length, { ownSeat: feed.seat, detail: this.renderer.detail, visit });
    const sheet = bindKeys(
      playback,
      { highlights: this.#highlights, visit },
      this.renderer.keys ?? [],
      signal,
    );
    const look = (eye) => {
      this.eye = eye;
      refresh();
    };
    const choosesEye = this.hasSecrets && Object.keys(scene.private ?? {}).length > 1;
    const tools = {
      look: choosesEye && look,
      copyLink: () => this.#copyLink(),
      help: () => sheet.showModal(),
    };
    this.header = createHeader(feed, tools);
    this.replies = createReplies(names, this.flogs, () => this.feed.record.stderr);
    const panels = {
      Charts: createCharts([...names.keys()], playback, feed.seat),
      Log: createEventList(this.#log, visit, { soFar: true }),
      Events: createEventList(this.#highlights, visit),
      Bots: this.replies,
    };
    this.tabs = createTabs(panels, firstTab, refresh);
    const messages = h(".messages", this.notice, this.toast, this.toNow);
    const main = h("main", h(".screen", stage, messages), this.transport.element);
    const side = h(
      "aside",
      this.series.bar,
      this.players.element,
      panel,
      this.series.card,
      this.tabs.element,
    );
    show(
      document.body,
      h(feed.seat == null ? ".viewer" : ".viewer.playing", this.header.element, main, side, sheet),
    );
    document.title = [feed.title, names.join(" vs "), "Arena"].filter(Boolean).join(" · ");
  }

  /** Somebody who joins a match that is under way sees it as it is now. Its host sees it from the start. */
  #begin(last) {
    const { feed, playback } = this;
    if (feed.role === "person" && feed.seat != null && !last) playback.toEnd();
    else if (!last && this.#followLink()) return;
    else if (feed.live && feed.role !== "host" && !last) playback.toEnd();
    else if (feed.seat != null) playback.follow();
    else if (feed.role || feed.live) playback.play();
  }

  #followLink() {
    const place = linkedPlace(this.timeline);
    if (place) this.visit(place);
    this.#linked = place && this.playback.position;
    return Boolean(place);
  }

  /** The replies that are shown at a position, in groups with a title. */
  #spoken(position) {
    const { timeline, eye } = this;
    const steps = !TRAITS.notesLookAhead ? [position] : position ? [position + 1] : [0, 1];
    return steps.map((step) => {
      const turn = step ? timeline.steps[step - 1]?.turn : 0;
      const seen = (reply) => eye === "all" || reply.seat === eye || !this.hasSecrets;
      const title = step
        ? `Replies in turn ${turn}${TRAITS.notesLookAhead ? ", to this position" : ""}`
        : "Start-up";
      return { turn, title, replies: timeline.replies(step).filter(seen) };
    });
  }

  #makeView() {
    const { feed, timeline, eye } = this;
    const { position, atEnd } = this.playback;
    const spoken = this.#spoken(position);
    const notes = spoken
      .flatMap(({ replies }) => replies)
      .flatMap(({ seat, notes = [] }) => notes.map((note) => ({ ...note, seat })));
    const flogNotes = spoken.flatMap(({ turn }) => this.flogs.notes(turn));
    const { players } = feed.record.result;
    const over = atEnd && !feed.live && !feed.stopped && players.some((player) => player.rank > 0);
    return {
      position,
      atEnd,
      eye,
      scene: seenBy(eye, timeline.scene(position)),
      before: seenBy(eye, timeline.scene(Math.max(0, position - 1))),
      spoken,
      replies: spoken.at(-1).replies,
      notes: [...notes, ...flogNotes],
      flogNotes,
      asked: Boolean(feed.asked) && atEnd && this.#answered !== position,
      isLive: Boolean(feed.live),
      waitingFor: atEnd && feed.live ? feed.waiting_for : undefined,
      over,
      winners: over ? players.filter((player) => player.rank === 1).map((player) => player.seat) : [],
    };
  }

  #paint() {
    if (this.#life.signal.aborted) return;
    const { position, atEnd, progress } = this.playback;
    try {
      if (this.#view?.position !== position || this.#view.atEnd !== atEnd)
        this.#update((this.#view = this.#makeView()));
      this.renderer.paint?.(this.#view, progress);
      this.transport.update();
      this.#showStatus();
      document.body.dataset.position = position;
    } catch (error) {
      this.close();
      showDamage(error);
    }
    if (hasAddress) this.#timers.address ??= setTimeout(() => this.#keepAddress(), ADDRESS_PAUSE_MS);
  }

  #update(view) {
    const { feed } = this;
    // A match that plays by itself does not give away what is to come.
    const isKnown = (entry) => entry.position <= view.position || !(feed.role || feed.live);
    const faults = this.#highlights.filter((entry) => entry.fault && isKnown(entry));
    this.players.update(feed.record.result.players, faults, view);
    this.series.update(feed.series, view.over);
    this.renderer.update?.(view);
    this.transport.element.hidden = this.timeline.last === 0 && !feed.live;
    this.tabs.update(view);
  }

  #showStatus() {
    const { label, notice, button } = statusOf(this.feed, this.#view, this.playback, this.#trouble);
    const cut = this.#view.replies.find(notesLeftOut);
    const say = (element, text = "") => element.textContent === text || element.replaceChildren(text);
    say(this.header.status, label);
    say(this.notice, notice ?? (cut && `${this.names[cut.seat]}: ${notesLeftOut(cut)}`));
    say(this.toNow, button);
    this.toNow.hidden = !button;
  }

  /** A page that keeps up with a live match names no position, so that a reload keeps up too. */
  #keepAddress() {
    const { position, isFollowing } = this.playback;
    this.#timers.address = null;
    if (position === this.#linked) return;
    this.#linked = null;
    const address = linkTo(
      this.timeline,
      (isFollowing && this.feed.live) || position === 0 ? null : position,
    );
    if (address !== location.href) history.replaceState(null, "", address);
  }

  async #copyLink() {
    const { position } = this.playback;
    const address = new URL(position === this.#linked ? location.href : linkTo(this.timeline, position));
    address.searchParams.delete("key"); // it would give away the seat, or every seat's secrets
    const link = address.href;
    // Browsers offer no clipboard to a page that came over plain HTTP from another machine.
    const copied = await navigator.clipboard?.writeText(link).then(
      () => true,
      () => false,
    );
    this.tell(copied ? "The link is copied." : link, copied ? 2 : 15);
  }
}
