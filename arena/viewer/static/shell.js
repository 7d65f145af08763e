// One match on the screen: joins the timeline, the controls, the panels and the game's renderer.
// docs/viewer.md says what a renderer is given and what it returns.

import { createCharts } from "arena/charts.js";
import { h, show, showFailure } from "arena/dom.js";
import { createEventList, entriesAt } from "arena/events.js";
import { createFlogs } from "arena/flog.js";
import { createHeader } from "arena/header.js";
import { bindKeys } from "arena/keys.js";
import { hasAddress, linkTo, linkedPosition } from "arena/link.js";
import { Playback } from "arena/playback.js";
import { seriesCard, showPlayers } from "arena/players.js";
import { createReplies } from "arena/replies.js";
import { sendReply, sendWatched } from "arena/source.js";
import { createTabs } from "arena/tabs.js";
import { Timeline, seenBy } from "arena/timeline.js";
import { createTransport } from "arena/transport.js";
import * as game from "renderer";

const TRAITS = { stepsPerSecond: 2, notesLookAhead: false, firstTab: "Charts", ...game.traits };
const PAUSE_BETWEEN_MATCHES_MS = 2000;

export const showDamage = (error) =>
  showFailure(`The record is damaged, or from another version of its game (${error.message}).`);

export class Shell {
  #life = new AbortController();
  #log = [];
  #highlights = [];
  #listed = 0;
  #view = null;
  #answered = -1;
  #timers = {};

  constructor(feed) {
    this.feed = feed;
    this.eye = feed.seat ?? "all";
    this.names = feed.record.result.players.map((player) => player.name);
    this.timeline = new Timeline(feed.record);
    this.hasSecrets = TRAITS.hasSecrets ?? "private" in feed.record.scene;
    const hooks = { changed: () => this.#paint(), isLive: () => Boolean(this.feed.live) };
    this.playback = new Playback(this.timeline, TRAITS.stepsPerSecond, hooks);
    this.#build();
    this.take(feed);
    feed.flogs?.forEach(this.flogs.add);
    this.#begin();
  }

  /** Take in the next feed of the same match. */
  take(feed) {
    this.feed = feed;
    this.timeline.extend(feed.record.steps);
    while (this.#listed <= this.timeline.last) {
      const entries = entriesAt(this.timeline, this.#listed++);
      this.#log.push(...entries);
      this.#highlights.push(...entries.filter((entry) => entry.notable));
    }
    this.transport.mark(this.#highlights);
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
    this.#later("toast", seconds * 1000, () => show(this.toast));
  };

  /** Send a person's move. Resolves to the objection, which is shown unless `quietly`, or to null. */
  reply = async (text, { quietly = false } = {}) => {
    const position = this.timeline.last;
    if (this.#answered === position) return null;
    this.#answered = position;
    this.playback.playing = true;
    const objection = await sendReply(position, text).catch((error) => error.message);
    if (objection !== null) this.#answered = -1;
    this.tell(quietly ? null : objection);
    this.refresh();
    return objection;
  };

  #build() {
    const { feed, playback, names, refresh, reply } = this;
    const { signal } = this.#life;
    const [stage, panel] = [h(".stage"), h("section.card.game-panel")];
    this.players = h("section.card.players");
    this.series = h("div", { hidden: !feed.series });
    this.toast = h(".toast", { role: "alert" });
    this.resume = h(
      "button.primary.resume",
      { onclick: () => playback.seek(this.timeline.last) },
      "Your move: go to now",
    );
    this.transport = createTransport(playback);
    this.flogs = createFlogs({ changed: refresh, complain: this.tell, signal });
    const shell = {
      names,
      options: feed.record.options,
      seat: feed.seat,
      panel,
      reply,
      refresh,
      redraw: playback.wake,
      signal,
    };
    this.renderer = game.create(stage, shell, feed.record.scene);
    const sheet = bindKeys(playback, this.#highlights, this.renderer.keys ?? [], signal);
    const look = (eye) => {
      this.eye = eye;
      refresh();
    };
    const choosesEye = this.hasSecrets && Object.keys(feed.record.scene.private ?? {}).length > 1;
    const tools = {
      look: choosesEye && look,
      copyLink: () => this.#copyLink(),
      help: () => sheet.showModal(),
    };
    this.header = createHeader(feed.record.result, tools);
    this.tabs = createTabs(this.#panels(), TRAITS.firstTab, refresh);
    const main = h("main", h(".screen", stage, this.toast, this.resume), this.transport.element);
    const side = h("aside", this.players, panel, this.series, this.tabs.element);
    show(document.body, h(".viewer", this.header.element, main, side, sheet));
    document.title = `${names.join(" vs ")} · Arena`;
  }

  #panels() {
    const { playback, names } = this;
    return {
      Charts: createCharts([...names.keys()], playback, this.feed.seat),
      Log: createEventList(this.#log, playback, ".events.so-far"),
      Events: createEventList(this.#highlights, playback, ".events"),
      Bots: createReplies(names, this.flogs, () => this.feed.record.stderr),
    };
  }

  #begin() {
    const { feed, playback, timeline } = this;
    const followLink = () => {
      const position = linkedPosition(timeline);
      if (position !== null) playback.jump(position);
    };
    addEventListener("hashchange", followLink, { signal: this.#life.signal });
    if (feed.seat != null) playback.seek(timeline.last);
    else playback.seek(linkedPosition(timeline) ?? 0);
    playback.playing = Boolean(feed.autoplay || feed.live) && (feed.seat != null || !location.hash);
  }

  #makeView() {
    const { feed, timeline, eye } = this;
    const { position, atEnd } = this.playback;
    const spoken = TRAITS.notesLookAhead ? position + 1 : position;
    const replies = timeline
      .replies(spoken)
      .filter((reply) => eye === "all" || reply.seat === eye || !this.hasSecrets);
    const replyTurn = timeline.steps[spoken - 1]?.turn ?? null;
    const notes = replies.flatMap(({ seat, notes = [] }) => notes.map((note) => ({ ...note, seat })));
    return {
      position,
      atEnd,
      eye,
      scene: seenBy(eye, timeline.scene(position)),
      before: seenBy(eye, timeline.scene(Math.max(0, position - 1))),
      replies,
      replyTurn,
      replyTitle: spoken
        ? `Replies in turn ${replyTurn}${TRAITS.notesLookAhead ? ", to this position" : ""}`
        : "Start-up",
      notes: [...notes, ...this.flogs.notes(replyTurn)],
      asked: Boolean(feed.asked) && atEnd && this.#answered !== position,
      over: atEnd && !feed.live && feed.record.result.players.some((player) => player.rank > 0),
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
      document.body.dataset.position = position;
    } catch (error) {
      this.close();
      showDamage(error);
    }
  }

  #update(view) {
    const { feed } = this;
    const faults = this.#highlights.filter((entry) => entry.fault);
    const table = {
      players: feed.record.result.players,
      faults,
      ownSeat: feed.seat,
      detail: this.renderer.detail,
    };
    showPlayers(this.players, table, view);
    if (feed.series) show(this.series, seriesCard(feed.series, view.over));
    this.renderer.update?.(view);
    this.tabs.update(view);
    this.resume.hidden = !feed.asked || view.position === this.timeline.last;
    this.header.say(view.asked ? "Your move" : view.over ? "Game over" : feed.live ? "Live" : "");
    this.transport.element.hidden = this.timeline.last === 0 && !feed.live;
    if (hasAddress && !feed.autoplay && !feed.live) this.#later("link", 350, () => this.#keepLink());
    if (view.over && feed.series?.more)
      this.#later("next", PAUSE_BETWEEN_MATCHES_MS / this.playback.speed, () => this.#next());
  }

  #keepLink() {
    if (this.playback.position > 0 || location.hash)
      history.replaceState(null, "", linkTo(this.timeline, this.playback.position));
  }

  async #copyLink() {
    const address = new URL(linkTo(this.timeline, this.playback.position));
    address.searchParams.delete("key"); // it would give away the seat, or every seat's secrets
    const link = address.href;
    // Browsers offer no clipboard to a page that came over plain HTTP from another machine.
    const copied = await navigator.clipboard?.writeText(link).then(
      () => true,
      () => false,
    );
    this.tell(copied ? "The link is copied." : link, copied ? 2 : 15);
  }

  #next() {
    if (this.playback.atEnd) sendWatched(this.feed.series.number).catch((error) => this.tell(error.message));
  }

  #later(name, milliseconds, action) {
    clearTimeout(this.#timers[name]);
    this.#timers[name] = setTimeout(action, milliseconds);
  }
}
