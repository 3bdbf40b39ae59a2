apiVersion: batch/v1
kind: Job
metadata:
  name: ${JOB}
spec:
  backoffLimit: 1
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: dump
          image: postgres:18
          workingDir: /backups
          # Only a whole dump takes the name.
          command: [sh, -c, 'pg_dump --file="$0.part" && mv "$0.part" "$0"', $(BACKUP)]
          env:
            - name: BACKUP
              value: ${NAME}.sql
            - { name: PGHOST, value: db }
            - { name: PGUSER, value: postgres }
            - { name: PGPASSWORD, valueFrom: { secretKeyRef: { name: login, key: password } } }
          volumeMounts: [{ name: backups, mountPath: /backups }]
      volumes: [{ name: backups, persistentVolumeClaim: { claimName: backups } }]
