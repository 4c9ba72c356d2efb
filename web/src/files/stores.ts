/** Finds the store that holds a path, and does what is the same in all of them. */
import { bucketStore } from "./bucketStore";
import type { Entry, FileStore } from "./entry";
import { dbfsStore, volumeStore } from "./lakeStores";
import { isInBucket, isInWorkspace, nameOf, partsOf } from "./paths";
import { workspaceStore } from "./workspaceStore";

const savingMs = 60_000;

export function storeOf(path: string): FileStore {
  if (isInWorkspace(path)) return workspaceStore;
  if (isInBucket(path)) return bucketStore;
  return partsOf(path)[0] === "Volumes" ? volumeStore : dbfsStore;
}

/** Only the workspace can give a folder, as a zip archive. */
export function canDownload(entry: Entry): boolean {
  return entry.kind !== "folder" || isInWorkspace(entry.path);
}

export async function download(entry: Entry): Promise<void> {
  const store = storeOf(entry.path);
  const link = Object.assign(document.createElement("a"), { download: nameOf(entry.path) });
  if (store.downloadUrl) {
    link.href = store.downloadUrl(entry);
  } else {
    // A blob has this page's origin, so its type must be one that no browser shows.
    link.href = URL.createObjectURL(
      new Blob([await store.read(entry, Infinity)], { type: "application/octet-stream" }),
    );
    setTimeout(() => URL.revokeObjectURL(link.href), savingMs);
  }
  link.click();
}
