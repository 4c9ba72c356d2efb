import { type ReactNode, useState } from "react";

import { FormDialog } from "../../ui/Dialog";
import { openRun, startRun } from "../actions";
import { ListField, MapField } from "../controls";
import type { Kind } from "../kinds";
import { ParameterFields, TaskChoice } from "../RunChoices";
import type { Job, Task, Texts } from "../types";

interface Overrides {
  sql_params?: Texts;
  notebook_params?: Texts;
  python_named_params?: Texts;
  python_params?: string[];
  jar_params?: string[];
  dbt_commands?: string[];
}

export function RunDialog({ job, onClose }: { job: Job; onClose: () => void }): ReactNode {
  const { tasks = [], parameters } = job.settings;
  const [changed, setChanged] = useState<Texts>({});
  const [overrides, setOverrides] = useState<Overrides>({});
  const [chosen, setChosen] = useState(tasks.map((task) => task.task_key));
  const start = async () => {
    const only = chosen.length < tasks.length ? chosen : undefined;
    openRun(await startRun(job.job_id, { job_parameters: changed, only, ...overrides }));
  };
  return (
    <FormDialog
      title="Run with parameters"
      action="Run"
      disabled={chosen.length === 0}
      onSubmit={start}
      onClose={onClose}
    >
      {parameters ? (
        <ParameterFields parameters={parameters} changed={changed} onChange={setChanged} />
      ) : (
        <OverrideFields tasks={tasks} value={overrides} onChange={setOverrides} />
      )}
      {tasks.length > 1 && <TaskChoice tasks={tasks} chosen={chosen} onChange={setChosen} />}
    </FormDialog>
  );
}

interface OverrideProps {
  tasks: Task[];
  value: Overrides;
  onChange: (value: Overrides) => void;
}

/** A job without parameters of its own takes them for all tasks of a kind. */
function OverrideFields({ tasks, value, onChange }: OverrideProps): ReactNode {
  const has = (kind: Kind) => tasks.some((task) => task[kind] ?? task.for_each_task?.task?.[kind]);
  const bind = <K extends keyof Overrides>(name: K) => ({
    value: value[name],
    onChange: (changed: Overrides[K]) => onChange({ ...value, [name]: changed }),
  });
  const python = has("spark_python_task") || has("python_wheel_task");
  return (
    <>
      {has("sql_task") && <MapField label="SQL parameters" {...bind("sql_params")} />}
      {has("notebook_task") && <MapField label="Notebook parameters" {...bind("notebook_params")} />}
      {python && <ListField label="Python arguments" {...bind("python_params")} />}
      {has("python_wheel_task") && <MapField label="Named Python arguments" {...bind("python_named_params")} />}
      {has("spark_jar_task") && <ListField label="JAR arguments" {...bind("jar_params")} />}
      {has("dbt_task") && <ListField label="dbt commands" {...bind("dbt_commands")} />}
    </>
  );
}
