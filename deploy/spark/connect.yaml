# A Spark Connect server that starts executors while it has work, and none otherwise. See docs/spark.md.
# Replace the image, and create the namespace `spark` and its secret `spark-connect`, with the key `token`.
apiVersion: v1
kind: ServiceAccount
metadata: { name: spark, namespace: spark }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: spark, namespace: spark }
rules:
  - apiGroups: [""]
    resources: [pods, services, configmaps, persistentvolumeclaims]
    verbs: [get, list, watch, create, patch, update, delete, deletecollection]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: spark, namespace: spark }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: spark }
subjects: [{ kind: ServiceAccount, name: spark, namespace: spark }]
---
apiVersion: v1
kind: Service
metadata: { name: spark-connect, namespace: spark }
spec:
  selector: { app: spark-connect }
  ports: [{ name: grpc, port: 15002 }]
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: spark-connect, namespace: spark }
spec:
  # A session lives in one server.
  replicas: 1
  strategy: { type: Recreate }
  selector: { matchLabels: { app: spark-connect } }
  template:
    metadata: { labels: { app: spark-connect } }
    spec:
      serviceAccountName: spark
      containers:
        - name: driver
          image: &image registry.example.com/spark-s3:4.3.0
          command: [/opt/spark/bin/spark-submit]
          args:
            - --master=k8s://https://kubernetes.default.svc
            - --class=org.apache.spark.sql.connect.service.SparkConnectServer
            - --driver-memory=3g
            - --conf=spark.driver.host=$(POD_IP)
            - --conf=spark.kubernetes.namespace=spark
            - --conf=spark.kubernetes.container.image=$(IMAGE)
            # The executors are then owned by this pod, and end with it.
            - --conf=spark.kubernetes.driver.pod.name=$(POD_NAME)
            - --conf=spark.kubernetes.authenticate.executor.serviceAccountName=spark
            - --conf=spark.executor.cores=4
            - --conf=spark.executor.memory=12g
            - --conf=spark.dynamicAllocation.enabled=true
            - --conf=spark.dynamicAllocation.minExecutors=0
            - --conf=spark.dynamicAllocation.maxExecutors=20
            - --conf=spark.dynamicAllocation.executorIdleTimeout=120s
            # Kubernetes has no shuffle service, so an executor stays while its shuffle files may be needed.
            - --conf=spark.dynamicAllocation.shuffleTracking.enabled=true
            - --conf=spark.dynamicAllocation.shuffleTracking.timeout=15min
            - --conf=spark.authenticate=true
            - --conf=spark.ui.enabled=false
            - --conf=spark.sql.catalogImplementation=in-memory
            - --conf=spark.sql.reflect.allowList=none
            # Reads storage as the service account's role on EKS. Elsewhere, set fs.s3a.endpoint and keys instead.
            - --conf=spark.hadoop.fs.s3a.aws.credentials.provider=software.amazon.awssdk.auth.credentials.WebIdentityTokenFileCredentialsProvider
            - spark-internal
          env:
            - { name: IMAGE, value: *image }
            - { name: POD_IP, valueFrom: { fieldRef: { fieldPath: status.podIP } } }
            - { name: POD_NAME, valueFrom: { fieldRef: { fieldPath: metadata.name } } }
            - name: SPARK_CONNECT_AUTHENTICATE_TOKEN
              valueFrom: { secretKeyRef: { name: spark-connect, key: token } }
          ports: [{ name: grpc, containerPort: 15002 }]
          readinessProbe: { tcpSocket: { port: grpc } }
          resources:
            requests: { cpu: "1", memory: 4Gi }
            limits: { memory: 4Gi }
---
# Whoever can talk to the server can read every table, unpoliced.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: spark, namespace: spark }
spec:
  podSelector: {}
  policyTypes: [Ingress]
  ingress:
    - from: [{ podSelector: {} }]
    - from:
        - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: lakehouse } }
          podSelector: { matchLabels: { app.kubernetes.io/component: query } }
      ports: [{ port: 15002 }]
