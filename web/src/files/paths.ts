/**
 * A file's path is the one that code on a cluster opens: it starts with /Workspace, /Volumes or /dbfs.
 * An object of a bucket has no such path, and starts with /s3 here.
 */
import { pathTo } from "../ui/location";
import type { Crumb } from "../ui/Page";

export function partsOf(path: string): string[] {
  return path.split("/").filter(Boolean);
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function parentOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/"));
}

/** In lower case, and empty if the name has none. */
export function extensionOf(path: string): string {
  return /.\.([^.]+)$/.exec(nameOf(path))?.[1]?.toLowerCase() ?? "";
}

/** The path of a name that the user typed. */
export function childOf(folder: string, name: string): string {
  if (name.includes("/")) throw new Error("A name cannot hold a slash.");
  if (["", ".", ".."].includes(name.trim())) throw new Error(`"${name}" cannot be a name.`);
  return `${folder}/${name}`;
}

export function isInWorkspace(path: string): boolean {
  return partsOf(path)[0] === "Workspace";
}

export function isInBucket(path: string): boolean {
  return partsOf(path)[0] === "s3";
}

/** The address of a path's page. */
export function hrefOf(path: string): string {
  const parts = partsOf(path);
  if (isInBucket(path)) return pathTo("buckets", ...parts.slice(1));
  return isInWorkspace(path) ? pathTo("workspace", ...parts.slice(1)) : pathTo("files", ...parts);
}

/** The address at which JupyterLab opens a path of the workspace. */
export function labHrefOf(path: string, isNotebook: boolean): string {
  return pathTo("notebooks", ...partsOf(isNotebook ? `${path}.ipynb` : path).slice(1));
}

/** The path as SQL and the APIs take it. */
export function locationOf(path: string): string {
  const [root, ...rest] = partsOf(path);
  if (isInBucket(path)) return `s3://${rest.join("/")}`;
  return root === "dbfs" ? `dbfs:/${rest.join("/")}` : path;
}

/** The folders from the top down to the path itself. A volume is one step. */
export function trailOf(path: string): Crumb[] {
  const parts = partsOf(path);
  const steps = parts.map((label, index) => ({ label, href: hrefOf(parts.slice(0, index + 1).join("/")) }));
  if (isInWorkspace(path)) return steps;
  if (isInBucket(path)) return [{ label: "Buckets", href: "/buckets" }, ...steps.slice(1)];
  const depth = parts[0] === "Volumes" ? 4 : 1;
  const top = { ...steps[depth - 1]!, label: depth === 1 ? "DBFS" : parts.slice(1, depth).join(".") };
  return [{ label: "Files", href: "/files" }, top, ...steps.slice(depth)];
}

/** Whether the path is the top of the workspace, of DBFS, of a volume or of a bucket, which cannot be deleted. */
export function isRoot(path: string): boolean {
  return trailOf(path).length === (isInWorkspace(path) ? 1 : 2);
}
