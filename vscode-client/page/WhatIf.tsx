import { useEffect, useState } from "preact/hooks";
import type { Role, Tuning } from "../src/protocol";
import { figure } from "../src/wording";
import { send } from "./host";
import { IconButton, Pane, Select } from "./widgets";

/** Another budget, a role or a goal, tried in the preview only. */
export function WhatIf(props: { tuning: Tuning; needed: number; goal: string }) {
  // The page owns what is being typed: the server's answer to it comes a keystroke late.
  const [goal, setGoal] = useState(props.goal);
  const changeGoal = (text: string) => {
    setGoal(text);
    send({ type: "goal", goal: text.trim() ? text : undefined });
  };
  return (
    <Pane title="What If">
      <div class="form padded">
        <Budget tuning={props.tuning} needed={props.needed} />
        <RoleChoice tuning={props.tuning} />
        <label for="goal">Goal</label>
        <input
          id="goal"
          type="text"
          placeholder="Describe a task"
          value={goal}
          onInput={(event) => changeGoal(event.currentTarget.value)}
        />
      </div>
    </Pane>
  );
}

function Budget({ tuning, needed }: { tuning: Tuning; needed: number }) {
  const { budget, savedBudget } = tuning;
  const [draft, setDraft] = useState<string>();
  useEffect(() => setDraft(undefined), [savedBudget, tuning.role]);
  const change = (text: string | undefined) => {
    setDraft(text);
    const valid = text !== undefined && isCount(text) && Number(text) !== savedBudget;
    send({ type: "budget", budget: valid ? Number(text) : undefined });
  };
  const shared = {
    min: 0,
    value: draft ?? budget,
    onInput: (event: Event) => change((event.currentTarget as HTMLInputElement).value),
  };
  const top = Math.ceil((1.5 * Math.max(needed, savedBudget, 1)) / 100) * 100;
  return (
    <>
      <label for="budget">Budget</label>
      <div class="line">
        <input type="range" aria-label="Budget slider" max={top} step={10} {...shared} />
        <input id="budget" type="number" {...shared} />
      </div>
      {draft && !isCount(draft) && <div class="under dim">Give a whole number, 0 or more.</div>}
      {budget !== savedBudget && (
        <div class="line under">
          <span class="dim grow">Not saved</span>
          <button class="button" onClick={() => send({ type: "saveBudget", budget })}>
            Save
          </button>
          <IconButton
            icon="discard"
            label={`Back to ${figure(savedBudget)}`}
            onClick={() => change(undefined)}
          />
        </div>
      )}
    </>
  );
}

function isCount(text: string): boolean {
  return /^\d{1,9}$/.test(text);
}

function RoleChoice({ tuning }: { tuning: Tuning }) {
  const chosen = tuning.roles.find(({ name }) => name === tuning.role);
  const choose = (role: string) => send({ type: "role", role: role || undefined });
  return (
    <>
      <label for="role">Role</label>
      <Select id="role" value={tuning.role ?? ""} onChoose={choose}>
        <option value="">{tuning.roles.length > 0 ? "None" : "None in ctxline.toml"}</option>
        {tuning.roles.map(({ name }) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </Select>
      {chosen && <div class="under dim">{chosen.fault ?? policy(chosen)}</div>}
    </>
  );
}

function policy({ hiddenFields, hidesOtherFields }: Role): string {
  const hidden = hidesOtherFields ? [...hiddenFields, "any field not included"] : hiddenFields;
  return `Hides ${hidden.join(", ") || "no field"}`;
}
