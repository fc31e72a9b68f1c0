import type { Backend } from '#shared/devices';
import type { ScreenRead } from '../../device';
import type { PortalAccess } from '../portal/access';
import { PortalError } from '../portal/envelope';
import { hasNoWindow } from '../portal/portal';
import { SET_UP_PORTAL } from '../portal/set-up';
import type { HierarchySource } from './source';
import { noWindow } from './uiautomator';
import type { WindowedReader, Tree } from './windowed-reader';

/** The Portal, if the user has set it up. A dump unbinds its service, so once it has failed it is not asked again. */
export class PortalSource implements HierarchySource {
  constructor(
    private readonly access: PortalAccess,
    private readonly reader: WindowedReader,
  ) {}

  get route(): Partial<Backend> {
    const { current, problem } = this.access;
    if (!current) return { fallback: problem, fix: SET_UP_PORTAL };
    const { withoutHttp } = current;
    return withoutHttp
      ? { name: 'Portal content provider', fallback: `${withoutHttp}.` }
      : { name: 'Portal over TCP' };
  }

  async connect(signal: AbortSignal): Promise<void> {
    await this.access.portal(signal);
  }

  async read(signal: AbortSignal): Promise<ScreenRead | undefined> {
    const portal = await this.access.portal(signal);
    if (!portal) return undefined;
    const tree = async (): Promise<Tree> => {
      await this.access.startServer(portal, signal);
      const nodes = await portal.tree(signal).catch((error: unknown) => {
        throw error instanceof PortalError && hasNoWindow(error) ? noWindow() : error;
      });
      return { nodes, idleMs: 0 };
    };
    try {
      return await this.reader.read(tree(), { isQuick: true }, signal);
    } catch (error) {
      if (!(error instanceof PortalError)) throw error;
      this.access.giveUp(`The Portal stopped answering (${error.message}).`);
      return undefined;
    }
  }
}
