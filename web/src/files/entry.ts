/** What the workspace, volumes, DBFS and buckets have in common. */

export interface Entry {
  path: string;
  kind: "folder" | "file" | "notebook";
  size?: number;
  modified?: number;
  /** A notebook's: PYTHON, SQL, SCALA or R. */
  language?: string;
  /** A notebook in Jupyter's format has outputs, which saving its source would drop. */
  hasOutputs?: boolean;
}

export interface FileStore {
  stat: (path: string, signal?: AbortSignal) => Promise<Entry>;
  list: (folder: string, signal?: AbortSignal) => Promise<Entry[]>;
  /** Gives the first `limit` bytes of a file, or of a notebook's source. */
  read: (entry: Entry, limit: number, signal?: AbortSignal) => Promise<Blob>;
  /** Stores exactly these bytes, as a file or as a notebook's source. */
  write: (entry: Entry, content: Blob, overwrite: boolean) => Promise<unknown>;
  /** Stores a file from the user's computer, if that differs from `write`. */
  upload?: (path: string, content: Blob, overwrite: boolean) => Promise<unknown>;
  /** Makes the parents too. */
  makeFolder: (path: string) => Promise<unknown>;
  /** Deletes a folder with all that it holds. */
  remove: (path: string) => Promise<unknown>;
  move?: (from: string, to: string) => Promise<unknown>;
  /** An address that gives the entry as an attachment, if the API has one. */
  downloadUrl?: (entry: Entry) => string;
}

export function formOf(fields: Record<string, string>, fileField: string, content: Blob): FormData {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  form.append(fileField, content, "content");
  return form;
}

/** Reads no more of a response than is needed. */
export async function beginningOf(response: Response, limit: number): Promise<Blob> {
  const reader = response.body!.getReader();
  const parts: BlobPart[] = [];
  for (let size = 0; size < limit;) {
    const { done, value } = await reader.read();
    if (done) break;
    parts.push(value);
    size += value.length;
  }
  await reader.cancel();
  return new Blob(parts).slice(0, limit);
}
