import { z } from 'zod';

// zod would try `new Function` when its first schema is made, which the content security policy forbids.
z.config({ jitless: true });
