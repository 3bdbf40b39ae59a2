apiVersion: batch/v1
kind: Job
metadata:
  name: restore
spec:
  backoffLimit: 1
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: restore
          image: postgres:18
          workingDir: /backups
          # One transaction, so a backup that is missing or damaged changes nothing.
          command:
            - psql
            - --single-transaction
            - --set=ON_ERROR_STOP=1
            - --command=drop schema public cascade; create schema public
            - --file=$(BACKUP)
          env:
            - name: BACKUP
              value: ${NAME}.sql
            - { name: PGHOST, value: db }
            - { name: PGUSER, value: postgres }
            - { name: PGPASSWORD, valueFrom: { secretKeyRef: { name: login, key: password } } }
          volumeMounts: [{ name: backups, mountPath: /backups }]
      volumes: [{ name: backups, persistentVolumeClaim: { claimName: backups } }]
