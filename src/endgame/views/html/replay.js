// Steps through replays. It listens on the document, so a game costs nothing until it is used.

const MILLISECONDS_A_MOVE = 700;

/** @type {Record<string, string | undefined>} */
const ACTION_OF_KEY = {
  Home: "start",
  ArrowLeft: "back",
  " ": "play",
  ArrowRight: "next",
  End: "end",
};

/** The timer of each replay that is playing. @type {WeakMap<Element, number>} */
const timers = new WeakMap();

/**
 * The buttons that carry a replay's scenes, and the index of the one on the board.
 * @param {Element} replay
 */
function scenesOf(replay) {
  /** @type {NodeListOf<HTMLElement>} */
  const buttons = replay.querySelectorAll(".moves button");
  const scenes = [...buttons];
  return { scenes, current: scenes.findIndex((scene) => scene.hasAttribute("aria-current")) };
}

/**
 * Puts a scene on the board, if there is one at `index`.
 * @param {Element} replay
 * @param {number} index
 */
function show(replay, index) {
  const { scenes, current } = scenesOf(replay);
  const scene = scenes[index];
  if (!scene) return;
  scenes[current]?.removeAttribute("aria-current");
  scene.setAttribute("aria-current", "step");

  const places = scene.dataset.places?.split(",") ?? [];
  replay.querySelectorAll("use").forEach((piece, which) => {
    piece.setAttribute("transform", `translate(${places[which]})`);
  });
  for (const layer of ["moved", "denied", "check"]) {
    replay.querySelector(`.${layer}`)?.setAttribute("d", scene.dataset[layer] ?? "");
  }
}

/**
 * @param {Element} replay
 * @param {boolean} playing
 */
function setPlaying(replay, playing) {
  clearInterval(timers.get(replay));
  timers.delete(replay);
  if (playing) timers.set(replay, setInterval(advance, MILLISECONDS_A_MOVE, replay));
  replay.classList.toggle("playing", playing);
  replay.querySelector("[data-action=play]")?.setAttribute("title", playing ? "Pause" : "Play");
}

/**
 * One step of play, which stops at the mate and starts again from there.
 * @param {Element} replay
 */
function advance(replay) {
  const { scenes, current } = scenesOf(replay);
  const next = (current + 1) % scenes.length;
  show(replay, next);
  if (next === scenes.length - 1) setPlaying(replay, false);
}

/**
 * @param {Element} replay
 * @param {string} action
 */
function act(replay, action) {
  const { scenes, current } = scenesOf(replay);
  setPlaying(replay, action === "play" && !timers.has(replay));
  if (timers.has(replay)) advance(replay);
  else if (action === "start") show(replay, 0);
  else if (action === "back") show(replay, current - 1);
  else if (action === "next") show(replay, current + 1);
  else if (action === "end") show(replay, scenes.length - 1);
}

/**
 * The replay that an event happened in, if it has moves, and the button.
 * @param {Event} event
 */
function originOf({ target }) {
  const element = target instanceof Element ? target : null;
  return { replay: element?.closest(".replay[tabindex]"), button: element?.closest("button") };
}

document.addEventListener("click", (event) => {
  const { replay, button } = originOf(event);
  if (!replay || !button) return;
  // A clicked button would keep the focus, and take the space bar for itself.
  if (event.detail > 0 && replay instanceof HTMLElement) replay.focus({ preventScroll: true });
  if (button.dataset.action) {
    act(replay, button.dataset.action);
  } else {
    setPlaying(replay, false);
    show(replay, scenesOf(replay).scenes.indexOf(button));
  }
});

document.addEventListener("keydown", (event) => {
  const { replay, button } = originOf(event);
  const action = ACTION_OF_KEY[event.key];
  if (!replay || !action || event.altKey || event.ctrlKey || event.metaKey) return;
  // The space bar presses a control that the keyboard has led to, as it does everywhere.
  if (action === "play" && button?.dataset.action) return;
  event.preventDefault();
  act(replay, action);
});
