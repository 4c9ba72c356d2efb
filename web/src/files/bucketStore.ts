/** The objects of S3's buckets, as files in folders. */
import { get, getAll, remove, request, withQuery } from "../api/http";
import { beginningOf, type Entry, type FileStore } from "./entry";
import { nameOf, partsOf } from "./paths";

interface BucketEntry {
  key: string;
  is_folder: boolean;
  size: number;
  modified_ms?: number;
}

export const bucketsApi = "/_tarn/buckets";

export function bucketUrl(name: string): string {
  return `${bucketsApi}/${encodeURIComponent(name)}`;
}

function routeOf(path: string, route: "objects" | "object" | "content"): string {
  return `${bucketUrl(partsOf(path)[1] ?? "")}/${route}`;
}

function keyOf(path: string): string {
  return partsOf(path).slice(2).join("/");
}

function prefixOf(folder: string): string {
  return keyOf(folder) && `${keyOf(folder)}/`;
}

function contentUrl(path: string): string {
  return withQuery(routeOf(path, "content"), { key: keyOf(path) });
}

function entryOf(path: string, { is_folder, size, modified_ms }: BucketEntry): Entry {
  return is_folder ? { path, kind: "folder" } : { path, kind: "file", size, modified: modified_ms };
}

function put(path: string, key: string, body: Blob, overwrite: boolean): Promise<Response> {
  return request(withQuery(routeOf(path, "content"), { key, overwrite }), { method: "PUT", body });
}

export const bucketStore: FileStore = {
  async stat(path, signal) {
    return entryOf(path, await get(routeOf(path, "object"), { key: keyOf(path) }, signal));
  },
  async list(path, signal) {
    const found = await getAll<BucketEntry>(routeOf(path, "objects"), "objects", { prefix: prefixOf(path) }, signal);
    return found.map((each) => entryOf(`${path}/${nameOf(each.key.replace(/\/$/, ""))}`, each));
  },
  async read({ path }, limit, signal) {
    return beginningOf(await request(contentUrl(path), { signal, cache: "no-store" }), limit);
  },
  write: ({ path }, content, overwrite) => put(path, keyOf(path), content, overwrite),
  makeFolder: (path) => put(path, prefixOf(path), new Blob(), true),
  remove: (path) => remove(routeOf(path, "object"), { key: keyOf(path), recursive: true }),
  downloadUrl: ({ path }) => contentUrl(path),
};
