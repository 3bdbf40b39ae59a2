url: https://github.com/PostHog/posthog.com/pull/1483
root_cause: "Nothing is broken: the migration hook is making progress but needs longer than Helm's timeout, which has to be raised."
must:
  - migrat
  - (longer|larger|higher|bigger|raise|raising|increase|increasing|extend)\b.{0,50}time-?out|time-?out.{0,40}(too (short|low|small)|raise|increase|longer)|more time|\bslow|making progress|progressing|still (working|applying|advancing)|(takes?|taking|needs?) (too )?long
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: trailmark-olap
    spec:
      selector:
        app: trailmark-olap
      ports:
        - name: main
          port: 8123
          targetPort: 8123
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: trailmark-olap
    spec:
      serviceName: trailmark-olap
      selector:
        matchLabels:
          app: trailmark-olap
      template:
        metadata:
          labels:
            app: trailmark-olap
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: olap
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "<Information> Server: accepting connections"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8123 -h /tmp/www
              ports:
                - containerPort: 8123
              readinessProbe:
                tcpSocket:
                  port: 8123
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: trailmark-web
    spec:
      selector:
        app: trailmark-web
      ports:
        - name: main
          port: 8000
          targetPort: 8000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: trailmark-web
    spec:
      selector:
        matchLabels:
          app: trailmark-web
      template:
        metadata:
          labels:
            app: trailmark-web
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: web
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "[INFO] serving on 0.0.0.0:8000"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8000 -h /tmp/www
              ports:
                - containerPort: 8000
              readinessProbe:
                tcpSocket:
                  port: 8000
                periodSeconds: 2
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: trailmark-migrate
      annotations:
        helm.sh/hook: post-install,post-upgrade
        helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    spec:
      template:
        metadata:
          labels:
            app: trailmark-migrate
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: Never
          containers:
            - name: migrate
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  until timeout 3 wget -q -O /dev/null http://trailmark-olap:8123/ 2>/dev/null; do sleep 1; done
                  echo "Notice: no mail host is set, mail is off"
                  echo "Planned work: run every migration of the events database"
                  i=0
                  for t in events persons sessions cohorts groups plugin_logs; do
                    for s in create add_columns add_index materialize replicate backfill views; do
                      i=$((i+1)); sleep 4
                      printf '  Running events.%04d_%s_%s... done\n' $i $t $s
                    done
                  done
                  echo "All migrations have run"
