import type { ReactNode } from "react";

import { PathPage } from "../files/PathPage";
import { usePathParts } from "../ui/location";
import { BucketList } from "./BucketList";

export default function BucketsPage(): ReactNode {
  const [, ...parts] = usePathParts();
  return parts.length > 0 ? <PathPage path={`/s3/${parts.join("/")}`} /> : <BucketList />;
}
