import { app } from '../../app.ts';

export default app('wiki');
