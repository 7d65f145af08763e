// Graphwar in the viewer. scene.py describes the scene.

import { Surface } from "arena/canvas.js";
import { badge, h, show } from "arena/dom.js";
import { FLIGHT, Painter } from "game/painter.js";

export const traits = { stepsPerSecond: 0.5, hasSecrets: false, firstTab: "Log" };

const ENDINGS = {
  enemy: "hit an enemy",
  ally: "hit an ally",
  obstacle: "dug a crater",
  edge: "left the board",
  undefined: "exploded: no value",
  exhausted: "exploded: too long",
};

function createPrompt(shell) {
  const input = h("input.grow.formula", {
    "aria-label": "Formula",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  const [label, help, fire] = [h("code"), h(".muted.help"), h("button.primary", "Fire")];
  const objection = h(".bad", { role: "alert" });
  const form = h(
    "form.prompt",
    { hidden: shell.seat == null },
    h(".row", label, input, fire),
    objection,
    help,
  );
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (!fire.disabled) show(objection, await shell.reply(input.value, { quietly: true }));
  });

  function update({ scene, asked }) {
    const prompt = scene.private?.[shell.seat]?.prompt;
    if (asked && fire.disabled && matchMedia("(pointer: fine)").matches) input.focus();
    fire.disabled = !asked;
    if (!prompt) return;
    input.placeholder = prompt.example;
    show(label, prompt.label);
    show(help, prompt.help);
  }

  fire.disabled = true;
  return { form, update };
}

// Formulas count from the shooter, so that is how the pointer's place is given.
function offsetFromShooter({ soldiers, next }, [x, y]) {
  const shooter = soldiers.find(({ seat, id }) => seat === next?.seat && id === next.id);
  if (!shooter) return "";
  return `from the shooter: x ${((x - shooter.x) * (shooter.seat ? -1 : 1)).toFixed(1)}, y ${(y - shooter.y).toFixed(1)}`;
}

export function create(stage, shell) {
  const [fired, ending, pointer] = [h(".row.grow.fired"), h("span.pill.ending"), h("span.muted.pointer")];
  stage.append(h(".caption", fired, ending));
  const surface = new Surface(stage, shell, "The board");
  // A person always fires to the right, as their formula reads.
  const painter = new Painter(surface, shell.seat === 1 ? -1 : 1);
  const prompt = createPrompt(shell);
  stage.append(pointer, prompt.form);
  let scene;

  const measure = (event) =>
    painter.projection &&
    show(pointer, offsetFromShooter(scene, painter.projection.ground(event.offsetX, event.offsetY)));
  surface.canvas.addEventListener("pointermove", measure);
  surface.canvas.addEventListener("pointerdown", measure);

  function update(view) {
    scene = view.scene;
    const { shot } = scene;
    show(
      fired,
      shot
        ? [badge(shot.seat), h("code.grow.formula", { title: shot.text }, shot.text)]
        : h("span.muted", "No shot"),
    );
    show(ending, shot && ENDINGS[shot.end]);
    prompt.update(view);
  }

  function paint(view, progress) {
    ending.classList.toggle("pending", !view.scene.shot || progress < FLIGHT);
    painter.paint(view, progress);
  }

  return { update, paint };
}
