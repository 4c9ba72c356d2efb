import { CircleStop, Play, Trash2, Wrench } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Link } from "wouter";

import { useAction } from "../../api/action";
import { withQuery } from "../../api/http";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Segmented } from "../../ui/Fields";
import { countOf, formatMoment } from "../../ui/format";
import { navigate, pathTo, useUrlParameter } from "../../ui/location";
import { Menu } from "../../ui/Menu";
import { Page } from "../../ui/Page";
import { Split } from "../../ui/Split";
import { Notice } from "../../ui/States";
import { openRun, startRun, useCancel } from "../actions";
import { send, useRun } from "../api";
import styles from "../jobs.module.css";
import { Pending } from "../Pending";
import { hasEnded, latestAttempts, launchOf, lookOf, needsRepair, jobOf } from "../states";
import { Duration, StateBadge } from "../Status";
import { Summary } from "../Summary";
import { TaskGraph } from "../TaskGraph";
import type { Run } from "../types";
import { RepairDialog, repairsOf } from "./RepairDialog";
import { useSelection } from "./selection";
import { TaskPanel } from "./TaskPanel";
import { Timeline } from "./Timeline";

const allRuns = { label: "Runs", href: "/runs" };

const views = [
  { value: "graph", label: "Graph" },
  { value: "timeline", label: "Timeline" },
];

export default function RunView({ id }: { id: string }): ReactNode {
  return (
    <Pending title={`Run ${id}`} crumb={allRuns} query={useRun(id)}>
      {(run) => (run.job_run_id === run.run_id ? <JobRun run={run} /> : <ToJobRun taskRun={run} />)}
    </Pending>
  );
}

/** A task's run is shown within its job's run. */
function ToJobRun({ taskRun: { job_run_id, run_id, run_name } }: { taskRun: Run }): ReactNode {
  const href = withQuery(pathTo("runs", job_run_id), { task: run_name, attempt: run_id });
  useEffect(() => navigate(href, { replace: true }), [href]);
  return null;
}

function JobRun({ run }: { run: Run }): ReactNode {
  const [view, setView] = useUrlParameter("view", "graph");
  const selection = useSelection(run);
  const name = run.run_name ?? "";
  const jobId = jobOf(run);
  const title = jobId ? `Run ${run.run_id}` : name;
  const crumbs = jobId ? [allRuns, { label: name, href: pathTo("jobs", jobId) }] : [allRuns];
  return (
    <Page title={title} crumbs={crumbs} badge={<StateBadge of={run} />} actions={<RunActions run={run} />} fill>
      <Summary facts={factsOf(run)}>
        <Segmented label="View" value={view} options={views} onChange={setView} />
      </Summary>
      <RunMessage run={run} />
      <Split label="Height of the run's graph" direction="column" initial={250}>
        {view === "timeline" ? (
          <Timeline run={run} selection={selection} />
        ) : (
          <TaskGraph tasks={latestAttempts(run)} selected={selection.attempt?.task_key} onSelect={selection.select} />
        )}
        <TaskPanel run={run} selection={selection} />
      </Split>
    </Page>
  );
}

function factsOf(run: Run): [string, ReactNode][] {
  const caller = run.trigger_info?.run_id;
  const repairs = repairsOf(run).length;
  return [
    ["Started", formatMoment(run.start_time ?? 0)],
    ["Duration", <Duration of={run} />],
    ["Launched", caller ? <Link href={pathTo("runs", caller)}>{launchOf(run)}</Link> : launchOf(run)],
    ["Repaired", repairs > 0 && countOf(repairs, "time")],
  ];
}

/** Says why a run waits or ended, unless a failed task below does. */
function RunMessage({ run }: { run: Run }): ReactNode {
  const { state_message, result_state } = run.state;
  if (!state_message || (result_state === "FAILED" && latestAttempts(run).some(needsRepair))) return null;
  return (
    <div className={styles.notices}>
      <Notice tone={lookOf(run.state).tone === "neutral" ? "info" : "warning"}>{state_message}</Notice>
    </div>
  );
}

function RunActions({ run }: { run: Run }): ReactNode {
  const [dialog, setDialog] = useState<"repair" | "delete">();
  const cancel = useCancel(run.run_id);
  const again = useAction(() => startRun(run.job_id ?? 0), { onSuccess: openRun });
  const close = () => setDialog(undefined);
  if (!hasEnded(run)) {
    const stopping = cancel.isPending || run.state.life_cycle_state === "TERMINATING";
    return (
      <Button variant="danger" icon={CircleStop} busy={stopping} onClick={() => cancel.mutate()}>
        Cancel run
      </Button>
    );
  }
  const broken = latestAttempts(run).some(needsRepair);
  return (
    <>
      <Menu items={[{ label: "Delete run", icon: Trash2, danger: true, onSelect: () => setDialog("delete") }]} />
      {Boolean(jobOf(run)) && (
        <Button
          icon={Play}
          title="With the job's default parameters"
          busy={again.isPending}
          onClick={() => again.mutate()}
        >
          New run
        </Button>
      )}
      <Button variant={broken ? "primary" : "secondary"} icon={Wrench} onClick={() => setDialog("repair")}>
        Repair run
      </Button>
      {dialog === "repair" && <RepairDialog run={run} onClose={close} />}
      {dialog === "delete" && <DeleteRunDialog run={run} onClose={close} />}
    </>
  );
}

function DeleteRunDialog({ run, onClose }: { run: Run; onClose: () => void }): ReactNode {
  const remove = async () => {
    await send("runs/delete", { run_id: run.run_id });
    navigate("/runs");
  };
  return (
    <FormDialog title="Delete run" action="Delete" danger changes={["jobs"]} onSubmit={remove} onClose={onClose}>
      <p>This run will be deleted, with the logs and output of its tasks. This cannot be undone.</p>
    </FormDialog>
  );
}
