export { judgeInCluster } from './judge.ts';
