# The Secret comes late, so every pod has old FailedMount warnings. The last broker also dies once, with
# exit code 137 and plenty of memory, and its postStart hook then loops on a name that never resolves.
apiVersion: batch/v1
kind: Job
metadata:
  name: delay
  annotations: { helm.sh/hook: post-install, helm.sh/hook-weight: '-1' }
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{ name: delay, image: busybox:stable, command: ['true'] }]
---
apiVersion: v1
kind: Secret
metadata:
  name: redpanda-tls
  annotations: { helm.sh/hook: post-install }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: redpanda }
spec:
  replicas: 3
  podManagementPolicy: Parallel
  selector:
    matchLabels: { app: redpanda }
  template:
    metadata:
      labels: { app: redpanda }
    spec:
      terminationGracePeriodSeconds: 1
      volumes:
        - { name: tls, secret: { secretName: redpanda-tls } }
        - { name: data, emptyDir: {} }
      initContainers:
        - { name: tuning, image: busybox:stable, command: [echo, tuned] }
      containers:
        - name: redpanda
          image: busybox:stable
          volumeMounts:
            - { name: tls, mountPath: /tls }
            - { name: data, mountPath: /data }
          command:
            - sh
            - -c
            - |
              [ $HOSTNAME != redpanda-2 -o -e /data/died ] && exec sleep 3600
              until [ -e /data/hooked ]; do sleep 1; done
              sleep 2; echo 'lost the controller'; touch /data/died; exit 137
          readinessProbe:
            exec: { command: [sh, -c, '[ $HOSTNAME != redpanda-2 ]'] }
            periodSeconds: 1
          lifecycle:
            postStart:
              exec:
                command: [sh, -c, 'while [ -e /data/died ] && ! grep -q redpanda-admin /etc/hosts; do sleep 1; done; touch /data/hooked']
