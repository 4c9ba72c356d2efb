import type { ReactNode } from "react";

import { post, remove } from "../api/http";
import { bucketsApi, bucketUrl } from "../files/bucketStore";
import { FormDialog } from "../ui/Dialog";
import { Checkbox, Field, Input } from "../ui/Fields";
import { navigate, pathTo } from "../ui/location";

export function NewBucketDialog({ onClose }: { onClose: () => void }): ReactNode {
  const create = async (field: (name: string) => string) => {
    await post(bucketsApi, { name: field("name") });
    navigate(pathTo("buckets", field("name")));
  };
  return (
    <FormDialog title="New bucket" action="Create" changes={["files"]} onSubmit={create} onClose={onClose}>
      <Field label="Name" hint="3 to 63 small letters, digits, dots and hyphens.">
        <Input name="name" required />
      </Field>
    </FormDialog>
  );
}

export function DeleteBucketDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const destroy = (field: (name: string) => string) => remove(bucketUrl(name), { force: Boolean(field("force")) });
  const title = "Delete this bucket?";
  return (
    <FormDialog title={title} action="Delete" danger changes={["files"]} onSubmit={destroy} onClose={onClose}>
      <p>
        <strong>{name}</strong> will be deleted. This cannot be undone.
      </p>
      <Checkbox name="force" label="Also delete its objects, and the files of any table in it" />
    </FormDialog>
  );
}
