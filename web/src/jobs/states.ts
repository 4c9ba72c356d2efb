/** What the states of runs and tasks mean to a reader. */
import {
  Ban,
  CircleCheck,
  CircleDashed,
  CircleMinus,
  CircleX,
  Clock,
  LoaderCircle,
  type LucideIcon,
  TriangleAlert,
} from "lucide-react";

import type { Tone } from "../ui/Badge";
import { sentenceCase } from "../ui/format";
import type { Attempt, Progress, Run, State } from "./types";

export interface Look {
  label: string;
  tone: Tone;
  icon: LucideIcon;
}

const looks: Record<string, [label: string, tone: Tone, icon: LucideIcon]> = {
  QUEUED: ["Queued", "neutral", Clock],
  PENDING: ["Pending", "neutral", Clock],
  BLOCKED: ["Waiting", "neutral", CircleDashed],
  RUNNING: ["Running", "info", LoaderCircle],
  TERMINATING: ["Stopping", "info", LoaderCircle],
  SUCCESS: ["Succeeded", "success", CircleCheck],
  SUCCESS_WITH_FAILURES: ["Succeeded with failures", "warning", TriangleAlert],
  FAILED: ["Failed", "danger", CircleX],
  TIMEDOUT: ["Timed out", "danger", CircleX],
  CANCELED: ["Canceled", "warning", Ban],
  MAXIMUM_CONCURRENT_RUNS_REACHED: ["Skipped", "neutral", CircleMinus],
};

export function lookOf(state: State): Look {
  const name = state.result_state ?? state.life_cycle_state;
  const [label, tone, icon] = looks[name] ?? [sentenceCase(name), "neutral", CircleMinus];
  return { label, tone, icon };
}

export function hasEnded({ state }: Progress): boolean {
  return ["TERMINATED", "SKIPPED", "INTERNAL_ERROR"].includes(state.life_cycle_state);
}

/** Work that was skipped has a start time too. */
export function hasBegun({ start_time, state }: Progress): boolean {
  return Boolean(start_time) && state.life_cycle_state !== "SKIPPED";
}

export function isRunning({ state }: Progress): boolean {
  return ["RUNNING", "TERMINATING"].includes(state.life_cycle_state);
}

export function needsRepair({ state }: Progress): boolean {
  return ["FAILED", "TIMEDOUT", "CANCELED", "UPSTREAM_FAILED", "UPSTREAM_CANCELED"].includes(state.result_state ?? "");
}

/** Undefined for work that never began. */
export function durationOf(work: Progress, now: number): number | undefined {
  return hasBegun(work) ? Math.max((work.end_time || now) - (work.start_time ?? 0), 0) : undefined;
}

/** Each task's last attempt, in the order of the tasks. */
export function latestAttempts(run: Run): Attempt[] {
  return [...new Map(run.tasks?.map((attempt) => [attempt.task_key, attempt])).values()];
}

const launchers: Record<string, string> = {
  ONE_TIME: "Manually",
  PERIODIC: "By schedule",
  FILE_ARRIVAL: "By a new file",
  TABLE: "By a table update",
  RUN_JOB_TASK: "By another job",
};

export function launchOf(run: Run): string {
  return jobOf(run) ? (launchers[run.trigger ?? ""] ?? "") : "Submitted once";
}

/** The id of the saved job that a run belongs to. A submitted run has an id for one, and no such job. */
export function jobOf(run: Run): Run["job_id"] {
  return run.run_type === "SUBMIT_RUN" ? undefined : run.job_id;
}
