import { useEffect, useState } from 'react'
import { useEnvironment } from './environment'

type Loaded = { data?: string; error?: string }

/** Loads an attachment or a large picture as base64, once `isWanted` is true. */
export function useBlob(id: string, blobId: string, isWanted = true): Loaded {
  const { loadBlob } = useEnvironment()
  const [loaded, setLoaded] = useState<Loaded & { blobId?: string }>({})
  const isLoaded = loaded.blobId === blobId && loaded.data !== undefined
  useEffect(() => {
    if (!isWanted || isLoaded) return undefined
    let isCurrent = true
    loadBlob(id, blobId).then(
      (data) => isCurrent && setLoaded({ blobId, data }),
      ({ message }: Error) => isCurrent && setLoaded({ blobId, error: message }),
    )
    return () => {
      isCurrent = false
    }
  }, [loadBlob, id, blobId, isWanted, isLoaded])
  return loaded.blobId === blobId ? loaded : {}
}
