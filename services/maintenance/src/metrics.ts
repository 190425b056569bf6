import { queryGauge } from "@lakehouse/database";
import { counter, gauge, histogram } from "@lakehouse/runtime";

export const jobsEnded = counter("lakehouse_jobs_total", "Jobs that have ended.", ["kind", "state"]);
export const jobDurations = histogram("lakehouse_job_duration_seconds", "How long each run of a job took.", ["kind"]);

export const gauges = [
  queryGauge(
    "lakehouse_job_age_seconds",
    "The age of the oldest job that is queued or running.",
    `SELECT kind, state, extract(epoch FROM now() - min(created_at)) AS value
     FROM maintenance.jobs WHERE due_at IS NOT NULL GROUP BY kind, state`,
  ),
  queryGauge(
    "lakehouse_job_success_age_seconds",
    "The time since a job of each kind last succeeded.",
    `SELECT kind, extract(epoch FROM now() - max(ended_at)) AS value
     FROM maintenance.jobs WHERE state = 'succeeded' GROUP BY kind`,
  ),
  queryGauge(
    "lakehouse_backup_age_seconds",
    "The time since the instant that the last backup captures.",
    "SELECT extract(epoch FROM now() - max(taken_at)) AS value FROM maintenance.backups WHERE completed_at IS NOT NULL",
  ),
  queryGauge(
    "lakehouse_integrity_files",
    "Files that the last checks of integrity found fault with.",
    `SELECT fault, coalesce(sum((finding->>(fault || 'Files'))::bigint), 0) AS value
     FROM unnest(ARRAY['missing', 'changed', 'stranger']) fault
     LEFT JOIN (SELECT jsonb_array_elements(findings) AS finding FROM maintenance.integrity) found ON true GROUP BY fault`,
  ),
  queryGauge(
    "lakehouse_integrity_outside_commits",
    "Commits that Lakehouse didn't make, in the day before the last checks of integrity.",
    "SELECT coalesce(sum(outside_commits), 0) AS value FROM maintenance.integrity",
  ),
];

export const backupInterval = gauge("lakehouse_backup_interval_seconds", "How often a backup is scheduled.");
