import type { ApiContext, AreaHandlers } from '../context';

export const sharingHandlers = ({
  services: { shareTokens },
  accepting,
}: ApiContext): AreaHandlers<'sharing'> => ({
  'sharing.read': async () => ({ tokens: await shareTokens.list(), ...(await accepting.sync()) }),
  'sharing.issue': async ({ name }) => ({ token: await shareTokens.issue(name.trim()) }),
  'sharing.revoke': async ({ id }) => {
    await shareTokens.revoke(id);
    await accepting.dropRevoked();
  },
});
