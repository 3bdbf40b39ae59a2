/** Changes to the environment that leave a child one way to a cluster: this kubeconfig. */
export function pinnedEnvironment(kubeconfig: string, namespace: string): Record<string, string | undefined> {
  const redirects = Object.keys(process.env).filter((name) =>
    /^(HELM_KUBE|KUBERNETES_MASTER$|KUBERNETES_SERVICE_(HOST|PORT)$|POD_NAMESPACE$)/i.test(name),
  );
  return {
    ...Object.fromEntries(redirects.map((name) => [name, undefined])),
    KUBECONFIG: kubeconfig,
    HELM_NAMESPACE: namespace,
  };
}
