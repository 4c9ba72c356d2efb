import { Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";

import { Button } from "../../ui/Button";
import { Checkbox, Field, FieldRow, Input, Select } from "../../ui/Fields";
import { Card, Section } from "../../ui/Page";
import { ChoiceField, Group, NumberField, TextField } from "../controls";
import { type Kind, kindNames, kindOf, kinds, runIfs } from "../kinds";
import type { Dependency, Settings, Task } from "../types";
import {
  binder,
  dependencyOn,
  type Editing,
  everyTask,
  possibleParents,
  removeTask,
  renameTask,
  replaceTask,
  withKind,
} from "./changes";
import { ComputeFields } from "./ComputeFields";
import { WebhookFields } from "./WebhookFields";
import { WorkFields } from "./WorkFields";

interface TaskFormProps {
  settings: Settings;
  task: Task;
  warehouseId?: string;
  onChange: (settings: Settings) => void;
  onRename: (key: string) => void;
}

export function TaskForm({ settings, task, warehouseId, onChange, onRename }: TaskFormProps): ReactNode {
  const editing = { value: task, onChange: (changed: Task) => onChange(replaceTask(settings, changed)) };
  const bind = binder(editing);
  const rename = (key: string) => {
    onChange(renameTask(settings, task.task_key, key));
    onRename(key);
  };
  // A new name keeps the form, and so the focus. Another task gets a new one.
  const identity = `${settings.tasks?.indexOf(task)} of ${settings.tasks?.length}`;
  return (
    <div key={identity} className="stack">
      <Body {...editing} settings={settings} warehouseId={warehouseId} choices={kindNames}>
        <KeyField settings={settings} value={task.task_key} onChange={rename} />
      </Body>
      <Dependencies {...editing} parents={possibleParents(settings, task.task_key)} />
      <Limits {...editing} />
      <TextField label="Description" {...bind("description")} />
      <WebhookFields {...bind("webhook_notifications")} />
      <div className="row">
        <span className="grow">
          <Flag label="Disabled: runs skip it" {...bind("disabled")} />
        </span>
        <Button variant="danger" icon={Trash2} onClick={() => onChange(removeTask(settings, task.task_key))}>
          Remove task
        </Button>
      </div>
    </div>
  );
}

interface BodyProps extends Editing<Task> {
  settings: Settings;
  warehouseId?: string;
  choices: Kind[];
  /** The field for the task's name. */
  children: ReactNode;
}

/** What a task does, and where. A for-each task has a second one inside. */
function Body({ settings, warehouseId, choices, children, ...editing }: BodyProps): ReactNode {
  const { value: task, onChange } = editing;
  const kind = kindOf(task);
  const loop = task.for_each_task;
  const inner = loop?.task && {
    value: loop.task,
    onChange: (changed: Task) => onChange({ ...task, for_each_task: { ...loop, task: changed } }),
  };
  return (
    <>
      <FieldRow>
        {children}
        <ChoiceField
          label="Type"
          value={kind}
          options={choices.map((choice) => [choice, kinds[choice].label])}
          onChange={(chosen) => onChange(withKind(task, chosen as Kind, warehouseId))}
        />
      </FieldRow>
      <WorkFields {...editing} />
      {kind && kinds[kind].onCompute && <ComputeFields {...editing} settings={settings} />}
      {inner && (
        <Card>
          <Section title="Task to repeat">
            <Body
              {...inner}
              settings={settings}
              warehouseId={warehouseId}
              choices={choices.filter((one) => one !== kind)}
            >
              <TextField label="Name of the repeated task" {...binder(inner)("task_key")} />
            </Body>
            <Limits {...inner} />
          </Section>
        </Card>
      )}
    </>
  );
}

/** A name takes effect once it is whole, or one that is half typed could capture another task's dependencies. */
function KeyField({ settings, value, onChange }: Editing<string> & { settings: Settings }): ReactNode {
  const [typed, setTyped] = useState<string>();
  const problem = typed !== undefined && typed !== value ? problemOf(typed, settings) : undefined;
  const commit = () => {
    if (problem || typed === undefined) return;
    if (typed !== value) onChange(typed);
    setTyped(undefined);
  };
  return (
    <Field label="Task name" hint={problem && <span role="alert">{`${problem} It stays ${value}.`}</span>}>
      <Input
        value={typed ?? value}
        aria-invalid={Boolean(problem)}
        onChange={(event) => setTyped(event.target.value)}
        onBlur={commit}
        onKeyDown={(event) => event.key === "Enter" && commit()}
      />
    </Field>
  );
}

function problemOf(key: string, settings: Settings): string | undefined {
  if (!/^[\w-]{1,100}$/.test(key)) return "Use up to 100 letters, digits, _ and -.";
  return everyTask(settings).some((task) => task.task_key === key) ? "Another task has this name." : undefined;
}

function Dependencies({ parents, ...editing }: Editing<Task> & { parents: Task[] }): ReactNode {
  const { value: task, onChange } = editing;
  const { depends_on = [] } = task;
  if (parents.length === 0) return null;
  const set = (key: string, dependency?: Dependency) => {
    const others = depends_on.filter((one) => one.task_key !== key);
    onChange({ ...task, depends_on: dependency ? [...others, dependency] : others });
  };
  const row = (parent: Task) => {
    const key = parent.task_key;
    const chosen = depends_on.find((one) => one.task_key === key);
    return (
      <div key={key} className="row">
        <Checkbox
          label={key}
          checked={Boolean(chosen)}
          onChange={() => set(key, chosen ? undefined : dependencyOn(parent))}
        />
        {chosen && parent.condition_task && (
          <Select
            aria-label={`Outcome of ${key}`}
            value={chosen.outcome}
            onChange={(event) => set(key, { ...chosen, outcome: event.target.value })}
          >
            <option value="true">is true</option>
            <option value="false">is false</option>
          </Select>
        )}
      </div>
    );
  };
  return (
    <>
      <Group label="Depends on">{parents.map(row)}</Group>
      {depends_on.length > 0 && (
        <ChoiceField
          label="Run if, of those"
          options={Object.entries(runIfs)}
          value={task.run_if ?? "ALL_SUCCESS"}
          onChange={binder(editing)("run_if").onChange}
        />
      )}
    </>
  );
}

function Limits(editing: Editing<Task>): ReactNode {
  const bind = binder(editing);
  return (
    <>
      <FieldRow>
        <NumberField label="Retries" placeholder="0" {...bind("max_retries")} />
        <NumberField label="Retry after (ms)" placeholder="0" {...bind("min_retry_interval_millis")} />
        <NumberField label="Time-out (s)" placeholder="None" {...bind("timeout_seconds")} />
      </FieldRow>
      {Boolean(editing.value.max_retries) && <Flag label="Retry after a time-out too" {...bind("retry_on_timeout")} />}
    </>
  );
}

function Flag({ label, value, onChange }: Editing<boolean | undefined> & { label: string }): ReactNode {
  return <Checkbox label={label} checked={value ?? false} onChange={(event) => onChange(event.target.checked)} />;
}
